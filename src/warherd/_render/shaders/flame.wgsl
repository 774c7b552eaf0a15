struct Flame {
    offset: vec3f, // of its foot
    size: f32, // its height; 0 where there is none
    stick: vec3f, // from its foot to the hand that holds it
    smoke: f32,
}

// About 1. Each flame has its own.
fn flicker_of(which: u32) -> f32 {
    let own = dice(which);
    return 1.0 + dot(vec2f(0.1, 0.06), sin(view.seconds * vec2f(7.0 + 4.0 * own.x, 19.0) + TAU * own.yz));
}
