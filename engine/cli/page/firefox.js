// Keeps Firefox's console free of warnings about WebGL calls that are correct.

if (navigator.userAgent.includes("Firefox/")) {
  const gl = WebGL2RenderingContext.prototype;
  const { getExtension, getSupportedExtensions, texImage2D } = gl;
  // glow asks for every extension. Firefox deprecates this one, and gives the same name as `RENDERER`.
  const isWanted = (/** @type {string} */ name) => name !== "WEBGL_debug_renderer_info";
  Object.assign(gl, {
    /** @this {WebGL2RenderingContext} @param {string} name */
    getExtension(name) {
      return isWanted(name) ? getExtension.call(this, name) : null;
    },
    /** @this {WebGL2RenderingContext} */
    getSupportedExtensions() {
      return getSupportedExtensions.call(this)?.filter(isWanted) ?? null;
    },
    /**
     * A texture with no pixels is all zeros in WebGL. Firefox fills it at its first partial upload, and warns of that.
     * @this {WebGL2RenderingContext} @param {any[]} given
     */
    texImage2D(...given) {
      const [, , , width, height, , format, type, pixels] = given;
      const isBlank = pixels === null || pixels === undefined;
      if (isBlank && format === gl.RGBA && type === gl.UNSIGNED_BYTE) given[8] = new Uint8Array(4 * width * height);
      Reflect.apply(texImage2D, this, given);
    },
  });
}
