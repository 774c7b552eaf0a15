@group(0) @binding(3) var clouds: texture_2d<f32>;
@group(0) @binding(4) var repeating: sampler;

fn clear_sky(direction: vec3f) -> vec3f {
    let rise = max(direction.z, 0.0);
    return mix(haze_color(direction), ZENITH, rise / (rise + 0.24) * 1.15);
}

fn stars_toward(direction: vec3f) -> vec3f {
    let place = direction.xy / (1.0 + direction.z) * 70.0;
    let own = cell_dice(vec2i(floor(place)));
    let apart = length(fract(place) - 0.2 - 0.6 * own.xy) * view.focal * (1.0 + direction.z) / 70.0;
    return vec3f(0.8, 0.85, 1.0) * saturate(1.3 - apart) * own.z * own.z * f32(own.w < 0.3) * NIGHT;
}

@vertex
fn sky_vertex(@builtin(vertex_index) index: u32) -> Screen {
    return cover_screen(index);
}

@fragment
fn sky_fragment(screen: Screen) -> @location(0) vec4f {
    let across = screen.place * view.size / (2.0 * view.focal);
    let direction = normalize(view.forward + view.right * across.x + view.up * across.y);
    let overhead = direction.xy / (max(direction.z, 0.0) + 0.13) * 0.115 + view.seconds * vec2f(0.0003, 0.0001);
    let cloud = textureSampleLevel(clouds, repeating, overhead, 0.0);
    let near = smoothstep(0.0, 0.1, direction.z);
    // Clouds take the colour of the horizon's light: white by day, and aglow at sunset.
    let tint = mix(vec3f(1.0), haze_color(direction) / vec3f(0.82, 0.85, 0.87), saturate(1.6 - 1.7 * DIM.g));
    var color = mix(clear_sky(direction), vec3f(0.9, 0.92, 0.95) * tint, 0.3 * smoothstep(0.4, 0.9, cloud.b) * near);
    if NIGHT > 0.0 {
        color += stars_toward(direction) * near;
    }
    let lit = saturate(0.72 + 1.1 * (cloud.g - 0.5) - 1.5 * max(cloud.r - 0.66, 0.0));
    let heap = mix(vec3f(0.68, 0.73, 0.82), vec3f(1.0, 0.985, 0.96), lit) * tint;
    color = mix(color, heap, smoothstep(0.55, 0.68, cloud.r) * near * 0.95);
    let off_sun = 1.0 - dot(direction, DISC);
    let sun = mix(HAZE_TOWARD_SUN * HAZE_TOWARD_SUN, vec3f(1.0, 0.88, 0.66), saturate(3.0 * DISC.z));
    let sunshine = sun * (0.0007 / (off_sun + 0.0003) + 0.012 / (off_sun + 0.05)) * saturate(30.0 * direction.z);
    let moonshine = vec3f(0.8, 0.85, 0.95) * (saturate((0.00016 - off_sun) * 4e4) + 0.0012 / (off_sun + 0.006));
    color += select(sunshine, moonshine, NIGHT > 0.42);
    if CLOUD_COVER > 0.0 {
        let lid = clear_sky(direction) * (1.0 + near * (0.3 * (cloud.g - 0.5) - 0.6 * (cloud.r - 0.5)));
        color = mix(lid, haze_color(direction), VEIL);
    }
    // A little noise breaks up the bands of an 8-bit gradient.
    return vec4f(color + (fract(dot(screen.pixel.xy, vec2f(0.7548777, 0.5698403))) - 0.5) / 255.0, 1.0);
}
