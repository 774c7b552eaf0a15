// Each cell of a ring's grid has one puff, which swells, drifts and fades, and then starts again.

@group(0) @binding(5) var billow: texture_2d<f32>;
@group(0) @binding(6) var billow_sampler: sampler;

const PUFF_SECONDS = 4.5;

struct Haze {
    @builtin(position) pixel: vec4f,
    @location(0) place: vec3f, // on the billow; and how clear of the ground it is
    @location(1) @interpolate(flat) color: vec4f, // and its opacity
    @location(2) @interpolate(flat) mip: f32,
}

@vertex
fn haze_vertex(@builtin(vertex_index) index: u32) -> Haze {
    let ring = DUST_RINGS - 1u - index / (4u * DUST_GRID * DUST_GRID);
    let puff = index / 4u % (DUST_GRID * DUST_GRID);
    let side = DUST_CELL * pow(DUST_RATIO, f32(ring));
    let middle = view.eye.xy / side + view.forward.xy * (DUST_FARTHEST - DUST_GRID / 2.0 + 3.0);
    let cell = vec2i(floor(middle)) + vec2i(vec2u(puff % DUST_GRID, puff / DUST_GRID)) - DUST_GRID / 2;
    let luck = cell_dice(cell + 4096 * i32(ring));
    let lives = view.seconds / (PUFF_SECONDS * (0.8 + 0.4 * luck.y) * (1.0 + 0.4 * f32(ring))) + luck.x;
    let life = fract(lives);
    let own = cell_dice(cell + 131 * i32(lives) + 17);
    let source = (vec2f(cell) + own.xy) * side;
    let marked = marks_at(source - view.eye.xy);
    let thickness = saturate((marked.g - 0.12 - 0.2 * own.z) * 3.0) * f32(luck.z < DUST_SHARE);
    if thickness == 0.0 {
        return Haze(NOWHERE, vec3f(0.0), vec4f(0.0), 0.0);
    }

    let size = side * (0.5 + 0.55 * life + 0.2 * own.w);
    let height = min(size, 2.2 + 0.22 * size);
    let place = source + WIND * PUFF_SECONDS * 0.6 * life;
    let centre = vec3f(place, field_height(place) + height * (0.25 + (0.5 + 1.1 * marked.g * own.w) * life)) - view.eye;
    let cells = length(centre) / side;
    let nearest = select(DUST_NEAREST, 2.0, ring == 0u);
    let seen = saturate((cells - nearest) / 2.5) * saturate((DUST_FARTHEST - cells) / 5.0);
    let swell = 4.0 * life * (1.0 - life);
    let opacity = select(0.28, 0.42, ring == 0u) * inverseSqrt(DUST_SHARE) * thickness * swell * seen;
    if opacity < 0.012 || dot(centre, view.forward) < size {
        return Haze(NOWHERE, vec3f(0.0), vec4f(0.0), 0.0);
    }
    // It is wider than it is high, so it is round only from above.
    let above = abs(view.forward.z);
    let corner = quad_corner(index) * 2.0 - 1.0;
    let offset = centre + view.right * corner.x * size + view.up * corner.y * mix(height, size, above);
    let angle = TAU * own.w + (own.x - 0.5) * life;
    let on_billow = turned(vec3f(corner, 0.0), vec2f(cos(angle), sin(angle))).xy;
    let clearance = (offset.z + view.eye.z - field_height(offset.xy + view.eye.xy)) / height + 1.2 * above;
    return Haze(
        project_nearer(offset, (0.3 + above) * size),
        vec3f(0.5 + 0.5 * on_billow, 2.5 * clearance + 0.2),
        vec4f(through(haze_at(centre), dust_color(torchlight_in(marked))), opacity),
        max(log2(BILLOW_TEXELS * 0.5 * cells * side / (height * view.focal)), 1.0),
    );
}

@fragment
fn haze_fragment(haze: Haze) -> @location(0) vec4f {
    let texel = textureSampleLevel(billow, billow_sampler, haze.place.xy, haze.mip);
    let cover = texel.z * texel.z * (3.0 - 2.0 * texel.z) * haze.color.a * saturate(haze.place.z);
    return vec4f(haze.color.rgb * (0.92 + 0.14 * texel.a), 1.0) * cover;
}
