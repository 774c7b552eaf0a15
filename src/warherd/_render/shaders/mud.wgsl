// Mud darkens the ground, and so keeps its grain and its light. Only the tiles that `tread` has listed are drawn.

@group(0) @binding(5) var<storage, read> mud_tiles: array<u32>;
@group(0) @binding(6) var ground_map: texture_2d<f32>;

struct Mud {
    @builtin(position) pixel: vec4f,
    @location(0) places: vec4f, // on the marks, and on the field
    @location(1) strengths: vec2f, // of all of it, and of its fraying
}

@vertex
fn mud_vertex(@builtin(vertex_index) index: u32) -> Mud {
    let tile = mud_tiles[FIRST_MUDDY + index / 6u];
    let corner = vec2f(vec2u(tile % MUD_TILES, tile / MUD_TILES)) + quad_corner(index % 6u % 3u + index % 6u / 3u);
    let on_map = (corner * MUD_TILE + 0.5) / MARKS_SIDE;
    let across = view.marks.xy + on_map / view.marks.z;
    let place = across + view.eye.xy;
    let offset = vec3f(across, field_height(place) - view.eye.z);
    let water = textureSampleLevel(ground_map, marks_sampler, map_place(place), 0.0).a;
    let strength = (1.0 - haze_at(offset).a) * saturate(1.3 - 3.0 * water);
    let strengths = vec2f(strength, saturate(1.5 - 4.0 * length(offset) / view.focal));
    let bulge = 0.05 * MUD_TILE / (MARKS_SIDE * view.marks.z);
    // On a flat field feet and rubble are drawn first, so it must not rise over them.
    let level = project_nearer(offset, 0.002 * length(offset));
    let pixel = select(on_ground(offset, vec2f(0.0), bulge), level, FLAT_FIELD);
    return Mud(pixel, vec4f(on_map, place), strengths);
}

@fragment
fn mud_fragment(mud: Mud) -> @location(0) vec4f {
    let marked = textureSampleLevel(marks, marks_sampler, mud.places.xy, 0.0).r;
    let fraying = noise(mud.places.zw * 1.4) * mud.strengths.y;
    let worn = saturate((marked - 0.08) * 2.4 + 0.45 * fraying.x * min(5.0 * marked, 1.0)) * mud.strengths.x;
    let trodden = mix(SOIL_TRODDEN, vec3f(0.1, 0.02, 0.015), 0.3 * f32(BLOOD));
    // It must brown whatever it lies on, and not only the usual ground.
    var left = sqrt(trodden / SOIL_USUAL);
    left = mix(vec3f(left.rg, min(left.b, 0.92 * left.g)), vec3f(left.g), 0.6 * NIGHT);
    return vec4f(mix(vec3f(1.0), left * (1.0 + 0.12 * fraying.y), 0.92 * worn), 1.0);
}
