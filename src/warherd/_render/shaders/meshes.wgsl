// The nearest soldiers, skinned. One draw for each figure.

struct FigureCounts {
    joints_and_morphed: vec2u,
    index: u32,
}

@group(0) @binding(5) var<storage, read> picks: array<Pick>;
@group(0) @binding(6) var<storage, read> meshed: array<u32>;
@group(0) @binding(7) var<uniform> figure: FigureCounts;
@group(0) @binding(8) var<storage, read> figure_joints: array<vec4f>;
@group(0) @binding(9) var<storage, read> figure_morphs: array<vec4f>;
@group(0) @binding(10) var figure_texture: texture_2d<f32>;
@group(0) @binding(11) var figure_sampler: sampler;

struct Skin {
    @builtin(position) pixel: vec4f,
    @location(0) normal: vec4f, // and how far up his body
    @location(1) color: vec4f,
    @location(2) uv_and_marking: vec4f,
    @location(3) @interpolate(flat) look: vec4u, // dye, haze, texture tile, and whether his colours are kept apart
    @location(4) @interpolate(flat) tint_and_exposure: vec2u,
}

@vertex
fn mesh_vertex(vertex: FigureVertex, @builtin(instance_index) instance: u32) -> Skin {
    let rank = meshed[figure.index * MOST_MESHES + instance];
    let pose = picks[rank].pose;
    var posed = pose_vertex(vertex, u32(pose + 0.5 * f32(FRUGAL)), figure.joints_and_morphed);
    if !FRUGAL {
        let next = pose_vertex(vertex, u32(ceil(pose)), figure.joints_and_morphed);
        posed = Posed(mix(posed.position, next.position, fract(pose)), mix(posed.normal, next.normal, fract(pose)));
    }
    let turn = unpack2x16snorm(picks[rank].turn);
    let feet = picks[rank].offset;
    let is_aloft = WORKS && picks[rank].shadow == NO_SPRITE;
    // A climber leans with his ladder.
    posed.position.x += f32(is_aloft) * 0.5 * LADDER_LEAN * posed.position.z;
    let tilt = vec2f(cos(picks[rank].tilt), -sin(picks[rank].tilt));
    let waist = vec3f(0.0, 0.0, 0.4 * picks[rank].height);
    let tilted = turned((posed.position - waist).xzy, tilt).xzy + waist + vec3f(0.0, 0.0, picks[rank].air);
    var offset = feet + turned(tilted * picks[rank].scale, turn);
    // What is near the ground follows its slope, so that feet and bodies neither float nor sink.
    let floor = select(floor_beside(feet, offset.xy - feet.xy), lift_at(feet), is_aloft);
    let slope = field_height(offset.xy + view.eye.xy) + floor - view.eye.z - feet.z;
    offset.z += slope * saturate(1.5 - 1.5 * (offset.z - feet.z));
    return Skin(
        project(offset),
        vec4f(turned(turned(posed.normal.xzy, tilt).xzy, turn), posed.position.z / picks[rank].height),
        vertex.color,
        vec4f(vertex.uv, vertex.marking),
        vec4u(picks[rank].dye, picks[rank].haze, bitcast<u32>(vertex.links.x), u32(kept_apart(picks[rank].herd))),
        vec2u(tint_in(picks[rank].size_and_tint), picks[rank].exposure),
    );
}

@fragment
fn mesh_fragment(skin: Skin, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    // llvmpipe would sample a texture even for a figure that has none.
    let tile = select(bitcast<i32>(skin.look.z), -1, PLAIN);
    let faint = select(FAINT_TINT, 0.0, skin.look.w != 0u);
    let paint = paint_fragment(skin.color, skin.uv_and_marking.xy, skin.uv_and_marking.zw, tile, faint);
    if !PLAIN && !paint.solid {
        discard;
    }
    let normal = normalize(skin.normal.xyz) * select(-1.0, 1.0, front);
    let dye = unpack4x8unorm(skin.look.x);
    let light = soldier_light(normal, unpack2x16unorm(skin.tint_and_exposure.y)) * openness_at(skin.normal.w);
    var albedo = dyed(paint.color, paint.side, dye);
    if is_tinted(skin.tint_and_exposure.x) {
        albedo = tinted_near(paint.color, paint.side, normal, dye, skin.tint_and_exposure.x);
    }
    let lit = soldier_color(albedo, dye, light, 0.0);
    return vec4f(through(unpack4x8unorm(skin.look.y), lit), 1.0);
}
