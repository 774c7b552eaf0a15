// What the passes over soldiers share.

@group(0) @binding(3) var<uniform> settings: Settings;
@group(0) @binding(4) var herds: texture_2d<u32>; // a table

const NO_SPRITE = 0xffffffffu;
const SELECTION = vec3f(1.0, 0.92, 0.45);
const SUN_ELEVATION = asin(SUN_Z);
// A sort key is a bin and a place within it.
const KEY_SHIFT = 10u;
const SIZE_CLASSES = 64u;
// The living are brighter than the dead, so that the fighting stands out.
const DEAD_TONE = 0.62;
const SHADOW_STRENGTH = 0.78;

// A soldier who is to be a billboard or a mesh.
struct Pick {
    offset: vec3f, // of his feet
    scale: f32,
    sprite: u32, // NO_SPRITE where he is a mesh
    shadow: u32, // the sprite that the sun sees
    size_and_tint: u32, // the low byte is his size class, which is his claim to be a mesh; 0 is none
    rise: f32, // how far up his body a metre up the sprite is
    stretch: f32, // of the sprite's height, from the elevation it was baked at to the camera's
    dye: u32, // his side's colour, and half his tone
    shade: u32, // the ground's colour in his shadow, and whether he stands in a ring
    pose: f32,
    herd: u32,
    haze: u32,
    height: f32,
    turn: u32, // the cosine and sine of his heading
}

struct Candidate {
    id: u32,
    key: u32,
}

fn field_height(place: vec2f) -> f32 {
    if FLAT_FIELD {
        return 0.0;
    }
    return ground_height(place);
}

// `bulge` is how far uneven ground may rise above a triangle's plane.
fn on_ground(feet: vec3f, across: vec2f, bulge: f32) -> vec4f {
    let place = feet.xy + across;
    let offset = vec3f(place, field_height(place + view.eye.xy) - view.eye.z);
    let distance = length(offset);
    // Enough to clear a bridge's planks, the curve of a hill, and the coarser triangles of far ground.
    let lift = 0.06 + f32(!FLAT_FIELD) * (bulge + 1.5 * distance / view.focal);
    return project_nearer(offset, 0.002 * distance + lift / max(abs(offset.z) / distance, 0.06));
}

fn herd_height(herd: u32) -> f32 {
    return unpack2x16float(herd_at(herd).extent).x;
}

fn invocation(id: vec3u, groups: vec3u) -> u32 {
    return id.x + id.y * groups.x * WORKGROUP;
}

fn linear_color(packed: u32) -> vec3f {
    let root = unpack4x8unorm(packed).rgb;
    return root * root;
}

// The smaller he is, the more he shows his side's colour, which would otherwise wash out among steel and skin.
fn emphasis_at(herd: u32, pixels: f32) -> f32 {
    let smallness = saturate(1.0 - pixels / 56.0);
    return max(herd_at(herd).emphasis, 0.0) * smallness * smallness;
}

// Whether his colour and his side's must never blend, as orange and blue would to purple.
fn kept_apart(herd: u32) -> bool {
    return ANY_KEPT_APART && herd_at(herd).emphasis < 0.0;
}

// Less of the sky reaches his legs. `rise` is how far up his body a point is, from 0 to 1.
fn openness_at(rise: f32) -> f32 {
    return 0.5 + 0.5 * saturate(rise);
}

fn soldier_color(albedo: vec3f, dye: vec4f, light: vec3f, emphasis: f32) -> vec3f {
    return displayed(mix(albedo, dye.rgb * dye.rgb * 0.8, emphasis) * (2.0 * dye.a) * light);
}

// What is seen of a soldier faces the camera only on average.
fn mean_soldier_light(toward_eye: vec3f) -> vec3f {
    return soldier_light(normalize(toward_eye + vec3f(0.0, 0.0, 0.15)) * 0.65);
}

fn dyed(color: vec3f, side: f32, dye: vec4f) -> vec3f {
    return color + side * dye.rgb * dye.rgb;
}

// A texel with only the faint tint loses it, and one with more is all sash.
fn unblended(color: vec3f, side: f32, dye: vec4f) -> vec3f {
    // A sash over black weighs only a quarter.
    let least = 0.17 + min(color.r + color.g + color.b, 0.09);
    let sash = clamp(side, 0.6, 0.9) * dye.rgb * dye.rgb;
    return mix(color / max(1.0 - side, 0.5), sash, smoothstep(0.0, 0.06, side - least));
}

fn in_view(offset: vec3f, radius: f32) -> bool {
    let slope = view.size / (2.0 * view.focal);
    let across = abs(vec2f(dot(offset, view.right), dot(offset, view.up)));
    return all(across < dot(offset, view.forward) * slope + radius * sqrt(1.0 + slope * slope));
}

// `bins` holds counts after cull, starts after scan, and ends after deal.
struct Sorted {
    bins: array<u32, BINS>,
    found: u32, // the candidates, as cull lists them
    tally: Tally,
    binned: array<Candidate>,
}

struct Tally {
    candidates: u32,
    kept: u32,
    kept_bins: u32,
    large: u32, // of those drawn; the rest are small
    drawn: u32, // of those kept; the rest are stamped
    picked: u32, // those drawn; or all those kept, if any may need a ring
}
