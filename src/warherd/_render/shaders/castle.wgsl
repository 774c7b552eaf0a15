// A castle's corners, as damage, open gates and collapse move them; and its map of shadows.

struct Section {
    damage: f32,
    opening: f32,
    since: f32, // seconds since it broke; below 0 while it stands
    height: f32,
    heart: vec3f,
    reach: f32,
}

// The map of shadows lies on a level floor below the castle, and holds the height of what shades each spot of that.
struct Site {
    middle: vec2f,
    scale: vec2f,
    floor: f32,
    per_metre: f32,
    texel: f32,
    hilly: f32,
}

@group(0) @binding(1) var<uniform> sections: array<Section, ROWS>;
@group(0) @binding(2) var<uniform> site: Site;

struct Corner {
    @location(0) point: vec4f, // and its stuff
    @location(1) normal: vec4f, // and its section
    @location(2) grain: vec4f, // and its height above the ground, and the section beside it
    @location(3) color: vec4f, // and its frailty
    @location(4) motion: vec4f, // hinge, swing and drop
}

struct Moved {
    point: vec3f,
    normal: vec3f,
    drop: f32,
}

fn moved(corner: Corner, section: Section) -> Moved {
    let angle = corner.motion.z * section.opening;
    let turn = vec2f(cos(angle), sin(angle));
    let hinge = vec3f(corner.motion.xy, 0.0);
    var point = hinge + turned(corner.point.xyz - hinge, turn);
    let is_down = section.damage >= corner.color.w || sections[u32(corner.grain.w)].since > 0.2;
    let drop = select(0.0, corner.motion.w, is_down);
    point.z -= drop;
    if section.since > 0.0 {
        // It founders from the middle, and spreads as it goes.
        let out = (point.xy - section.heart.xy) / max(section.reach, 1.0);
        let lag = 0.22 * min(dot(out, out), 1.0) + 0.05 * (1.0 + sin(1.3 * point.x + 1.7 * point.y));
        let progress = saturate((section.since / FALL - lag) / (1.0 - lag));
        let sunk = progress * progress;
        point += vec3f(0.09 * out * sunk * min(corner.grain.z, 12.0), -sunk * (1.1 * section.height + 6.0));
    }
    return Moved(point, turned(corner.normal.xyz, turn), drop);
}

// Clip coordinates.
fn sunward(point: vec3f) -> vec3f {
    let above = point.z - site.floor;
    return vec3f((point.xy - SUN.xy / SUN.z * above - site.middle) * site.scale, above * site.per_metre);
}

@vertex
fn caster_vertex(corner: Corner) -> @builtin(position) vec4f {
    let section = sections[u32(corner.normal.w)];
    let clip = sunward(moved(corner, section).point);
    return select(vec4f(clip, 1.0), NOWHERE, section.since >= FALL || corner.point.w == CLOTH);
}
