// An effect's colour takes the place of a soldier's own, and leaves his side's. The two never blend, as green and red
// would to brown. A `tint` is the square roots of red, green and blue in the upper bytes of a word; 0 is none.

// Of tinted splats, the share that show it. The rest show their side.
const TINTED_SPLATS = 0.55;
const TINT_BITS = 0xffffff00u;

fn tint_of(soldier: FrameSoldier) -> u32 {
    if TINT_COUNT == 0 {
        return 0u;
    }
    var tints = TINTS;
    let which = look_tint(soldier.look);
    return tints[select(0, which, which <= TINT_COUNT && look_state(soldier.look) != DEATH)];
}

fn tint_in(size_and_tint: u32) -> u32 {
    return select(0u, size_and_tint & TINT_BITS, TINT_COUNT != 0);
}

fn is_tinted(tint: u32) -> bool {
    return TINT_COUNT != 0 && tint != 0u;
}

// His light and dark parts stay so, but even black takes some of it.
fn stained(own: vec3f, tint: u32) -> vec3f {
    return (linear_color(tint >> 8u) + 0.06 * own) * min(0.3 + 0.5 * (own.r + own.g + own.b), 1.2);
}

// From afar, his own colours count as this much brighter, or a few tinted men would be lost in a crowd.
fn lifted(own: vec3f) -> vec3f {
    return own + 0.25;
}

// A texel with more of his side's colour than `least` is all that colour.
fn tinted(own: vec3f, side: f32, least: f32, dye: vec4f, tint: u32) -> vec3f {
    let sash = clamp(side, 0.75, 0.9) * dye.rgb * dye.rgb;
    return mix(stained(own, tint), sash, smoothstep(0.0, 0.06, side - least));
}

// From near, it also glows round his outline, and so shows on one who wears nothing but his side's colour.
fn tinted_near(own: vec3f, side: f32, normal: vec3f, dye: vec4f, tint: u32) -> vec3f {
    let edge = 1.0 - abs(dot(normal, view.forward)) * inverseSqrt(dot(normal, normal) + 1e-6);
    return mix(tinted(own, side, 0.24, dye, tint), stained(vec3f(1.0), tint), smoothstep(0.7, 0.78, edge));
}
