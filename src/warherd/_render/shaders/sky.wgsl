@group(0) @binding(3) var clouds: texture_2d<f32>;
@group(0) @binding(4) var repeating: sampler;

const ZENITH = vec3f(0.25, 0.47, 0.80);

fn clear_sky(direction: vec3f) -> vec3f {
    let rise = max(direction.z, 0.0);
    return mix(haze_color(direction), ZENITH, rise / (rise + 0.24) * 1.15);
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
    var color = mix(clear_sky(direction), vec3f(0.9, 0.92, 0.95), 0.3 * smoothstep(0.4, 0.9, cloud.b) * near);
    let lit = saturate(0.72 + 1.1 * (cloud.g - 0.5) - 1.5 * max(cloud.r - 0.66, 0.0));
    let heap = mix(vec3f(0.68, 0.73, 0.82), vec3f(1.0, 0.985, 0.96), lit);
    color = mix(color, heap, smoothstep(0.55, 0.68, cloud.r) * near * 0.95);
    let off_sun = 1.0 - dot(direction, SUN);
    color += vec3f(1.0, 0.88, 0.66) * (0.0007 / (off_sun + 0.0003) + 0.012 / (off_sun + 0.05)) * near;
    // A little noise breaks up the bands of an 8-bit gradient.
    return vec4f(color + (fract(dot(screen.pixel.xy, vec2f(0.7548777, 0.5698403))) - 0.5) / 255.0, 1.0);
}
