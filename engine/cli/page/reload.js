// Only `cargo pageflip web --serve` adds this to the page.

/** Reloads the page when there is a newer build, and shows why a build failed. */
export function followBuilds(/** @type {number} */ build) {
  const bar = document.body.appendChild(document.createElement("pre"));
  bar.style.cssText = "position:fixed;inset:auto 0 0;z-index:9;margin:0;padding:8px;white-space:pre-wrap;background:#6e0a14;color:#fff";
  bar.hidden = true;
  // This player is the developer.
  document.getElementById("pageflip-details")?.setAttribute("open", "");
  const ask = async () => {
    const status = await fetch("pageflip-status", { cache: "no-store" }).then((answer) => answer.json()).catch(() => ({ build }));
    if (status.build !== build) return location.reload();
    Object.assign(bar, { textContent: status.error, hidden: !status.error });
    setTimeout(ask, 250);
  };
  ask();
}
