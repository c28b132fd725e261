-- The workloads of calls.rs, as a LÖVE game would write them. Its arguments are a workload and a size.
local WARM_UP, FRAMES = 10, 40
local STORY = "The keeper of the light counted 412 steps, twice a day, and never once the same way."
local g = love.graphics

function love.run()
    local workload, size = arg[2], tonumber(arg[3])
    local function picture(w, h) return love.image.newImageData(w, h, "rgba8", string.rep(string.char(200), w * h * 4)) end
    local texture = g.newImage(picture(8, 8))
    local shader = g.newShader("uniform float flash; vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) { return Texel(t, uv) * flash; }")
    local width, height = math.floor(192 * size), math.floor(108 * size)
    local image, target = picture(width, height), g.newCanvas(width, height)
    local video, large_font, story_font = g.newImage(image), g.newFont(48), g.newFont(12 * size)
    local frame, times = 0, {}

    local function at(i) return (i * 37 + frame) % 792, (i * 101 + frame) % 592 end
    local function star(i, count, step, outer, inner)
        local points, x, y = {}, at(i)
        for k = 0, count - 1 do
            local angle, radius = k * step + frame / 50, (k % 2 == 0 and outer or inner) * size
            points[2 * k + 1], points[2 * k + 2] = x + radius * math.cos(angle), y + radius * math.sin(angle)
        end
        return points
    end
    local function rock(i) return star(i, 10, math.pi / 5, 30, 20) end
    local function trail(i)
        local points, x, y = {}, at(i)
        for k = 0, 99 do
            points[2 * k + 1], points[2 * k + 2] = x + (k - 50) * 3 * size, y + 80 * size * math.sin((k + frame) / 12)
        end
        return points
    end
    local function scribble(i)
        local points, x, y = {}, at(i)
        for k = 0, 99 do
            local angle = (k + frame) / 5
            points[2 * k + 1], points[2 * k + 2] = x + (k - 50 + 30 * math.cos(angle)) * size, y + 30 * math.sin(angle) * size
        end
        return points
    end

    -- Each is a count, and what to draw so many times.
    local workloads = {
        trails = { 50, function(i) g.setLineWidth(3); g.line(trail(i)) end },
        outlines = { 300, function(i) g.setLineWidth(2); g.polygon("line", rock(i)) end },
        concave = { 300, function(i) for _, t in ipairs(love.math.triangulate(rock(i))) do g.polygon("fill", t) end end },
        discs = { 1000, function(i) local x, y = at(i); g.circle("fill", x, y, 30 * size) end },
        rings = { 1000, function(i) local x, y = at(i); g.setLineWidth(2); g.circle("line", x, y, 30 * size) end },
        arcs = { 500, function(i) local x, y = at(i); g.setLineWidth(4); g.arc("line", "open", x, y, 30 * size, 0, 4) end },
        panels = { 500, function(i)
            local x, y = at(i)
            g.rectangle("fill", x, y, 120 * size, 40 * size, 8 * size)
            g.setLineWidth(2); g.rectangle("line", x, y, 120 * size, 40 * size, 8 * size)
        end },
        numbers = { 1000, function(i) g.print(tostring(i * 1000 + frame), at(i)) end },
        pulsing = { 50, function(i)
            local x, y = at(i)
            g.setFont(large_font); g.print("Critical hit!", x, y, 0, size * (24 + 8 * math.sin(i + frame / 10)) / 48)
        end },
        clips = { 300, function(i) local x, y = at(i); g.setScissor(x, y, 6, 6); g.draw(texture, x, y); g.setScissor() end },
        masks = { 100, function(i)
            local x, y = at(i)
            g.stencil(function() g.circle("fill", x, y, 6 * size) end)
            g.setStencilTest("greater", 0); g.draw(texture, x, y); g.setStencilTest()
        end },
        blends = { 1000, function(i) g.setBlendMode(i % 2 == 0 and "add" or "alpha"); g.draw(texture, at(i)) end },
        uniforms = { 500, function(i) g.setShader(shader); shader:send("flash", i / 500); g.draw(texture, at(i)) end },

        rects = { 2000, function(i) local x, y = at(i); g.rectangle("fill", x, y, 20 * size, 10 * size) end },
        borders = { 1000, function(i) local x, y = at(i); g.setLineWidth(2); g.rectangle("line", x, y, 40 * size, 20 * size) end },
        lines = { 2000, function(i) local x, y = at(i); g.setLineWidth(2); g.line(x, y, x + 40 * size, y + 15 * size) end },
        ellipses = { 1000, function(i) local x, y = at(i); g.ellipse("fill", x, y, 30 * size, 15 * size) end },
        hoops = { 500, function(i) local x, y = at(i); g.setLineWidth(2); g.ellipse("line", x, y, 30 * size, 15 * size) end },
        pies = { 500, function(i) local x, y = at(i); g.arc("fill", x, y, 30 * size, 0, 4) end },
        hexes = { 1000, function(i) g.polygon("fill", star(i, 6, math.pi / 3, 20, 20)) end },
        scribbles = { 50, function(i) g.setLineWidth(3); g.line(scribble(i)) end },
        paragraphs = { 50, function(i) local x, y = at(i); g.setFont(story_font); g.printf(STORY, x, y, 200 * size) end },
        map = { 256 * 256, function(i) g.draw(texture, i % 256 * 16 * size, math.floor(i / 256) * 16 * size, 0, 2 * size) end },
        transforms = { 1000, function(i) g.push(); g.translate(at(i)); g.rotate(i); g.draw(texture, 0, 0, 0, size); g.pop() end },
        targets = { 50, function(i) g.setCanvas(target); g.clear(); g.draw(texture, 0, 0, 0, size); g.setCanvas(); g.draw(target, at(i)) end },
        upload = { 1, function() video:replacePixels(image) end },
        readback = { 1, function() target:newImageData():release() end },
    }
    local opaque = workload:match("^glass%-(.*)")
    if opaque then g.setColor(1, 1, 1, 0.5) end
    if not workloads[opaque or workload] then
        print("- ms")
        return function() return 0 end
    end

    local count, draw = unpack(workloads[opaque or workload])
    while frame < WARM_UP + FRAMES do
        local start = love.timer.getTime()
        love.event.pump()
        g.clear(0, 0, 0)
        for i = 0, count - 1 do draw(i) end
        g.present()
        if frame >= WARM_UP then table.insert(times, love.timer.getTime() - start) end
        frame = frame + 1
    end
    table.sort(times)
    print(string.format("%.4f ms", times[FRAMES / 2 + 1] * 1e3))
    return function() return 0 end
end
