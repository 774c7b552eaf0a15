// Billboards, and the shadows and rings under billboards and meshes alike. Four vertices a soldier, far to near.

@group(0) @binding(5) var<storage, read> sorting: Sorted;
@group(0) @binding(6) var<storage, read> picks: array<Pick>;

const OCCLUDER_PIXELS = 24.0;

struct Cutout {
    @builtin(position) pixel: vec4f,
    @location(0) texel: vec4f, // x and y on the page; the page; the mip
    @location(1) @interpolate(flat) cell: vec4f, // the texels that are his alone
    @location(2) @interpolate(flat) look: vec4u, // dye, haze, turn and sharpness
    @location(3) looks: vec2f, // how far up his body, and the emphasis (-1: kept apart)
    @location(4) @interpolate(flat) tint_and_exposure: vec2u,
}

@vertex
fn billboard_vertex(@builtin(vertex_index) index: u32) -> Cutout {
    return billboard_corner(sorting.tally.large - 1u - index / 4u, index);
}

// A point of his sprite, as he is lifted and tilted. Only the part of a tilt that goes across the picture can be shown.
fn carried(rank: u32, metres: vec2f) -> vec2f {
    let lean = -picks[rank].tilt * dot(unpack2x16snorm(picks[rank].turn), view.right.xy);
    let waist = vec2f(0.0, 0.4 * picks[rank].height);
    let turn = normalize(vec2f(1.0 - 0.4 * lean * lean, lean));
    let air = picks[rank].air * length(view.forward.xy);
    return turned(vec3f(metres - waist, 0.0), turn).xy + waist + vec2f(0.0, air);
}

fn billboard_corner(rank: u32, index: u32) -> Cutout {
    let which = picks[rank].sprite;
    if which == NO_SPRITE {
        return Cutout(NOWHERE, vec4f(0.0), vec4f(0.0), vec4u(0u), vec2f(0.0), vec2u(0u));
    }
    let feet = picks[rank].offset;
    let scale = picks[rank].scale;
    let distance = length(feet);
    let corner = sprite_corner(which, index, distance / (view.focal * scale), 0.0);
    let metres = corner.metres * vec2f(scale, scale * picks[rank].stretch);
    // An enlarged sprite would have a blurred outline.
    let sharpness = clamp(0.8 * corner.texel_metres * view.focal / distance, 1.0, 2.5);
    // He is lit as his sprite shows him, not as he truly faces, or the light would jump from one sprite to the next.
    let heading = atan2(-feet.y, 1e-6 - feet.x) - f32(which % DIRECTIONS) * TAU / DIRECTIONS;
    let turn = pack2x16snorm(vec2f(cos(heading), sin(heading)));
    let look = vec4u(picks[rank].dye, picks[rank].haze, turn, bitcast<u32>(sharpness));
    let tint = tint_in(picks[rank].size_and_tint);
    let pixels = picks[rank].height * view.focal / distance;
    let emphasis = select(emphasis_at(picks[rank].herd, pixels), 0.0, is_tinted(tint));
    let looks = vec2f(metres.y * picks[rank].rise, select(emphasis, -1.0, kept_apart(picks[rank].herd)));
    let pixel = facing_eye(feet, carried(rank, metres));
    return Cutout(pixel, corner.texel, corner.cell, look, looks, vec2u(tint, picks[rank].exposure));
}

@fragment
fn billboard_fragment(cutout: Cutout) -> @location(0) vec4f {
    let place = within_cell(cutout.texel, cutout.cell);
    let page = i32(cutout.texel.z + 0.5);
    let color = textureSampleLevel(sprite_color, sprite_sampler, place.xy, page, cutout.texel.w);
    let surface = textureSampleLevel(sprite_surface, sprite_sampler, place.xy, page, cutout.texel.w);
    let uncover = 1.0 / max(color.a, 0.004);
    // A mip averages normals, and the shortened mean lights about as they would have.
    var normal = (surface.xyz * 255.0 - 128.0) / 127.0 * uncover;
    normal = turned(normal * inverseSqrt(max(dot(normal, normal), 1.0)), unpack2x16snorm(cutout.look.z));
    let dye = unpack4x8unorm(cutout.look.x);
    let own = color.rgb * color.rgb * uncover * uncover;
    var albedo = dyed(own, surface.a * uncover, dye);
    if ANY_KEPT_APART && cutout.looks.y < 0.0 {
        albedo = unblended(own, surface.a * uncover, dye);
    }
    if is_tinted(cutout.tint_and_exposure.x) {
        albedo = tinted_near(own, surface.a * uncover, normal, dye, cutout.tint_and_exposure.x);
    }
    let light = soldier_light(normal, unpack2x16unorm(cutout.tint_and_exposure.y)) * openness_at(cutout.looks.x);
    let lit = soldier_color(albedo, dye, light, max(cutout.looks.y, 0.0));
    let coverage = saturate((color.a * place.z - 0.42) * bitcast<f32>(cutout.look.w) + 0.42);
    return vec4f(through(unpack4x8unorm(cutout.look.y), lit), 1.0) * coverage;
}

// In a crowd, most of each sprite is hidden. So first, from near to far, the solid middle of each standing man writes
// a depth a little behind him: what he hides then fails the depth test, and is never shaded.
@vertex
fn occluder_vertex(@builtin(vertex_index) index: u32) -> Cutout {
    let rank = index / 4u;
    let which = picks[rank].sprite;
    let feet = picks[rank].offset;
    let height = picks[rank].height;
    let distance = length(feet);
    // The dead have less rise.
    if which == NO_SPRITE || picks[rank].rise * height < 0.9 || height * view.focal < OCCLUDER_PIXELS * distance {
        return Cutout(NOWHERE, vec4f(0.0), vec4f(0.0), vec4u(0u), vec2f(0.0), vec2u(0u));
    }
    let scale = picks[rank].scale;
    let corner = sprite_corner(which, index, distance / (view.focal * scale), 0.0);
    let metres = clamp(corner.metres, vec2f(-0.22, 0.3) * height, vec2f(0.22, 1.1) * height);
    var pixel = facing_eye(feet, carried(rank, metres * vec2f(scale, scale * picks[rank].stretch)));
    let behind = view.near * pixel.w / (pixel.w + 0.1 * height);
    // On a rampart his own depth may be further back than that.
    pixel.z = select(behind, behind * min(pixel.z / view.near, 1.0), lift_at(feet) > 0.0);
    return Cutout(pixel, texel_at(corner, metres), corner.cell, vec4u(0u), vec2f(0.0), vec2u(0u));
}

@fragment
fn occluder_fragment(cutout: Cutout) -> @location(0) vec4f {
    if coverage_of(cutout.texel, cutout.cell) < 0.97 {
        discard;
    }
    return vec4f(0.0);
}

// Billboards write no depth as they are blended. They do so afterwards, if there is smoke to draw among them.
@vertex
fn mask_vertex(@builtin(vertex_index) index: u32) -> Cutout {
    return billboard_corner(index / 4u, index);
}

@fragment
fn mask_fragment(cutout: Cutout) -> @location(0) vec4f {
    if coverage_of(cutout.texel, cutout.cell) < 0.55 {
        discard;
    }
    return vec4f(0.0);
}

fn coverage_of(texel: vec4f, cell: vec4f) -> f32 {
    let place = within_cell(texel, cell);
    return textureSampleLevel(sprite_color, sprite_sampler, place.xy, i32(texel.z + 0.5), texel.w).a * place.z;
}

struct Shadow {
    @builtin(position) pixel: vec4f,
    @location(0) texel: vec4f,
    @location(1) @interpolate(flat) cell: vec4f,
    @location(2) @interpolate(flat) look: vec2u, // shade; strength, and how sunlit he is
    @location(3) in_blot: vec2f,
    @location(4) floor: vec3f, // its offset over the ground, and its lift
}

// His shadow is the sprite that the sun sees, laid on the ground, and a soft blot round his feet.
@vertex
fn shadow_vertex(@builtin(vertex_index) index: u32) -> Shadow {
    let rank = sorting.tally.large - 1u - index / 4u;
    if WORKS && picks[rank].shadow == NO_SPRITE {
        return Shadow(NOWHERE, vec4f(0.0), vec4f(0.0), vec2u(0u), vec2f(0.0), vec3f(0.0));
    }
    let feet = picks[rank].offset;
    let scale = picks[rank].scale;
    let corner = sprite_corner(picks[rank].shadow, index, 1.5 * length(feet) / (view.focal * scale), 1.0);
    let away = -normalize(SUN.xy);
    let radius = 0.26 * picks[rank].height;
    let metres = reaching(corner, index, vec2f(0.0), vec2f(0.8, 0.8 * SUN.z) * radius);
    let across = (vec2f(away.y, -away.x) * metres.x + away * metres.y * 0.92 / SUN.z) * scale;
    // It thins toward the distance at which small billboards take over.
    let strength = SHADOW_STRENGTH * clamp(3.6 - 3.0 * length(feet) / settings.small_distance, 0.6, 1.0);
    // In the shadow of a wall or a hill he casts none, but keeps his blot.
    let sunlit = unpack2x16unorm(picks[rank].exposure).x * (1.0 - 0.45 * CLOUD_COVER);
    let look = vec2u(picks[rank].shade, pack2x16unorm(vec2f(strength, sunlit)));
    let in_blot = metres / vec2f(radius, radius * SUN.z);
    let floor = vec3f(feet.xy + across, floor_beside(feet, across));
    return Shadow(on_ground(feet, across, 0.1), texel_at(corner, metres), corner.cell, look, in_blot, floor);
}

// Blending toward the colour of shaded ground keeps the shadows of a crowd from adding up to black.
@fragment
fn shadow_fragment(shadow: Shadow) -> @location(0) vec4f {
    let blot = saturate(0.85 - 1.35 * dot(shadow.in_blot, shadow.in_blot));
    let strength = unpack2x16unorm(shadow.look.y);
    let opacity = max(coverage_of(shadow.texel, shadow.cell) * strength.y, blot) * strength.x;
    return vec4f(unpack4x8unorm(shadow.look.x).rgb, 1.0) * opacity * f32(has_floor(shadow.floor.xy, shadow.floor.z));
}

struct Ring {
    @builtin(position) pixel: vec4f,
    @location(0) place: vec2f,
}

@vertex
fn ring_vertex(@builtin(vertex_index) index: u32) -> Ring {
    let rank = sorting.tally.picked - 1u - index / 4u;
    if unpack4x8unorm(picks[rank].shade).a == 0.0 {
        return Ring(NOWHERE, vec2f(0.0));
    }
    let place = (quad_corner(index) * 2.0 - 1.0) * 1.25;
    return Ring(on_ground(picks[rank].offset, place * 0.26 * picks[rank].height, 0.1), place);
}

@fragment
fn ring_fragment(ring: Ring) -> @location(0) vec4f {
    let radius = length(ring.place);
    let pixel = max(fwidth(radius), 1e-4);
    let line = saturate((0.06 - abs(radius - 0.94)) / pixel + 0.6);
    return vec4f(SELECTION, 1.0) * max(0.9 * line, 0.18 * saturate((1.0 - radius) / pixel));
}
