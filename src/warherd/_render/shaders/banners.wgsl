// A pole, which is the first quad, and a swallow-tailed flag that always streams across the picture.

@group(0) @binding(5) var<storage, read> banners: array<Banner>;

const FLAG_QUADS = f32(BANNER_VERTICES / 6 - 1);
const POLE_HEIGHT = 4.8;
const FLAG = vec2f(1.55, 0.95);
const LINEN = vec3f(0.8, 0.74, 0.58);

struct Cloth {
    @builtin(position) pixel: vec4f,
    @location(0) place: vec3f, // on the flag, from 0 to 1, and how lit; x is below 0 on the pole
    @location(1) @interpolate(flat) look: vec3u, // colour, haze and torchlight
}

@vertex
fn banner_vertex(@builtin(vertex_index) index: u32) -> Cloth {
    let which = index / BANNER_VERTICES;
    let banner = banners[which];
    if banner.scale == 0.0 {
        return Cloth(NOWHERE, vec3f(0.0), vec3u(0u));
    }
    let quad = index % BANNER_VERTICES / 6u;
    let corner = quad_corner(index % 6u % 3u + index % 6u / 3u);
    let torchlight = bitcast<u32>(torchlight_at(banner.offset.xy));
    let look = vec3u(herd_at(banner.herd).color, pack4x8unorm(haze_at(banner.offset)), torchlight);
    let behind = vec3f(-view.right.y, view.right.x, 0.0);
    // From above, it leans away, so as not to be seen edge on.
    let up = normalize(vec3f(0.0, 0.0, 1.0) + behind * smoothstep(0.75, 1.0, -view.forward.z));
    if quad == 0u {
        let width = clamp(1.2 * length(banner.offset) / view.focal, 0.06, 0.25 * banner.scale + 0.06);
        var point = view.right * (corner.x - 0.5) * width + up * mix(-0.3, POLE_HEIGHT + 0.15, corner.y) * banner.scale;
        // The middle of a herd on a rampart may be beside it.
        point.z -= (1.0 - corner.y) * lift_at(banner.offset);
        return Cloth(project(banner.offset + point), vec3f(-1.0, 0.0, 1.0), look);
    }
    let along = (f32(quad - 1u) + corner.x) / FLAG_QUADS;
    let wave = along * 6.5 - view.seconds * 5.0 + f32(which) * 2.4 + corner.y * 0.9;
    let drop = (1.0 - corner.y) * FLAG.y + along * (0.12 * along + 0.07 * sin(wave + 1.0) + 0.24 * (corner.y - 0.5));
    let point = view.right * along * FLAG.x + behind * 0.2 * along * sin(wave) + up * (POLE_HEIGHT - drop);
    let light = 1.15 + 0.4 * cos(wave) * sqrt(along);
    return Cloth(project(banner.offset + point * banner.scale), vec3f(along, corner.y, light), look);
}

@fragment
fn banner_fragment(cloth: Cloth) -> @location(0) vec4f {
    let from_middle = abs(cloth.place.y - 0.5);
    let diamond = abs(cloth.place.x - 0.33) * FLAG.x + from_middle * FLAG.y;
    let pixel = max(fwidth(diamond), 1e-4);
    let emblem = saturate((0.09 - abs(diamond - 0.22)) / pixel + 0.5) * saturate(2.0 - 8.0 * pixel);
    if cloth.place.x > 0.76 + 0.55 * from_middle {
        discard;
    }
    let albedo = select(mix(linear_color(cloth.look.x), LINEN, emblem), vec3f(0.2, 0.13, 0.06), cloth.place.x < -0.5);
    let light = (GLOOM + 0.5 * TORCHLIGHT * bitcast<f32>(cloth.look.z)) * cloth.place.z;
    return vec4f(through(unpack4x8unorm(cloth.look.y), displayed(albedo * light)), 1.0);
}
