// One triangle that covers the target, at the far plane.

struct Screen {
    @builtin(position) pixel: vec4f,
    @location(0) place: vec2f, // from -1 to 1, rightward and upward
}

fn cover_screen(index: u32) -> Screen {
    let place = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return Screen(vec4f(place, 0.0, 1.0), place);
}
