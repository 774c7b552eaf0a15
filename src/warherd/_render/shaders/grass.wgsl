// Tufts on a grid that is fixed to the land, over a square ahead of the camera. They write no depth, so soldiers
// and their shadows go over them.

struct Blade {
    @builtin(position) pixel: vec4f,
    @location(0) color: vec4f,
    @location(1) edges: vec2f, // each is 0 along one long side
}

@vertex
fn grass_vertex(@builtin(vertex_index) index: u32) -> Blade {
    let tuft = index / (3u * BLADES);
    let corner = index % 3u;
    let reach = f32(TUFTS) * TUFT_SPACING / 2.0;
    let middle = view.eye.xy + view.forward.xy * 0.8 * reach;
    let cell = vec2i(floor(middle / TUFT_SPACING)) + vec2i(vec2u(tuft % TUFTS, tuft / TUFTS)) - TUFTS / 2;
    let luck = cell_dice(cell);
    let root = (vec2f(cell) + 2.0 * luck.xy) * TUFT_SPACING;
    let baked = textureSampleLevel(ground_map, clamping, map_place(root), 0.0);
    let offset = vec3f(root, ground_height(root)) - view.eye;
    let strength = saturate(3.0 - 3.0 * distance(root, middle) / reach) * saturate(2.2 - 1.2 * length(offset) / reach);
    let marked = marks_at(offset.xy);
    let greenness = select(1.0, saturate((baked.g * DIM.r / (baked.r * DIM.g) - 0.95) * 8.0), GRASSY == 1.0);
    let lushness = greenness * GRASSY * (0.75 + 0.5 * noise(root * 0.7).x) * saturate(1.2 - 2.6 * marked.r);
    if strength <= 0.0 || luck.z > lushness || baked.a > 0.15 || any(abs(root) > vec2f(level.half)) {
        return Blade(NOWHERE, vec4f(0.0), vec2f(0.0));
    }

    let own = cell_dice(cell + 977 * i32(1u + index / 3u % BLADES));
    let tall = (0.07 + 0.2 * luck.w * luck.w) * (0.6 + 0.6 * own.z);
    let sway = 0.2 * sin(view.seconds * 1.7 + root.x * 0.9 + root.y * 0.5);
    let lean = own.xy - 0.5;
    var point = offset + vec3f(0.07 * lean, 0.0);
    var color = baked.rgb * 0.74;
    if corner == 2u {
        point += vec3f(1.3 * lean + sway, 1.0) * tall;
        color = baked.rgb * mix(vec3f(0.95, 1.08, 0.9), vec3f(1.42, 1.36, 1.3), own.w);
    } else {
        point += view.right * (f32(corner) - 0.5) * (0.016 + 1.6 * length(offset) / view.focal);
    }
    color = through(haze_at(offset), torchlit(color, torchlight_in(marked)));
    return Blade(project_nearer(point, 0.1), vec4f(color, strength), vec2f(f32(corner == 0u), f32(corner == 1u)));
}

@fragment
fn grass_fragment(blade: Blade) -> @location(0) vec4f {
    let inside = saturate(blade.edges / fwidth(blade.edges));
    return vec4f(blade.color.rgb, 1.0) * blade.color.a * min(inside.x, inside.y);
}
