// What the passes over soldiers share.

@group(0) @binding(3) var<uniform> settings: Settings;
@group(0) @binding(4) var herds: texture_2d<u32>; // a table

const NO_SPRITE = 0xffffffffu;
const SELECTION = vec3f(1.0, 0.92, 0.45);
const SUN_ELEVATION = asin(SUN.z);
// A sort key is a bin and a place within it.
const KEY_SHIFT = 10u;
const SIZE_CLASSES = 64u;
// The living are brighter than the dead, so that the fighting stands out.
const DEAD_TONE = 0.62;
const SHADOW_STRENGTH = 0.78;
// A ladder stands so far before its climber, and its foot is drawn so far back for each metre of its height.
const LADDER_REACH = 0.26;
const LADDER_LEAN = 0.2;
const HIGHEST_STEP = 0.7; // between a shadow and a walkway that takes it

// A soldier who is to be a billboard or a mesh.
struct Pick {
    offset: vec3f, // of his feet
    scale: f32,
    sprite: u32, // NO_SPRITE where he is a mesh
    shadow: u32, // the sprite that the sun sees; NO_SPRITE while he is on a ladder or falling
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
    id: u32,
    exposure: u32, // to the sun, and to torchlight
    air: f32, // between his feet and `offset`
    tilt: f32, // radians forward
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

// How far a point is above the ground, where there are works to stand on.
fn lift_at(offset: vec3f) -> f32 {
    if !WORKS {
        return 0.0;
    }
    let lift = offset.z + view.eye.z - field_height(offset.xy + view.eye.xy);
    return select(0.0, lift, lift > 0.02);
}

// How far back from the wall a ladder is, at so much of its height.
fn ladder_setback(top: f32, lift: f32) -> f32 {
    return min(LADDER_LEAN * top, 2.0) * saturate(1.0 - lift / top);
}

// Whether what is laid at a lift lies on a walkway at this offset, and not in the air beside it.
fn has_floor(offset: vec2f, lift: f32) -> bool {
    return !WORKS || lift < 0.02 || abs(works_at(offset + view.eye.xy) - lift) < HIGHEST_STEP;
}

// Splats and stamps are tested against the depth only loosely, and would show through a wall just before them.
fn is_behind_works(feet: vec3f, height: f32) -> bool {
    if !WORKS {
        return false;
    }
    let head = feet + vec3f(0.0, 0.0, 0.8 * height);
    let lift = lift_at(feet) + 0.8 * height;
    var hidden = false;
    for (var step = 1.0; step <= 8.0; step += 1.0) {
        let back = head * (0.004 * step);
        let is_sure = length(back.xy) > works_texel();
        hidden = hidden || (is_sure && works_at(head.xy - back.xy + view.eye.xy) > lift - back.z);
    }
    return hidden;
}

// The lift of the floor so far across from a man's feet: his own, or a little more or less on stairs.
fn floor_beside(feet: vec3f, across: vec2f) -> f32 {
    let lift = lift_at(feet);
    if lift == 0.0 {
        return 0.0;
    }
    let here = feet.xy + view.eye.xy;
    let east = vec2f(0.5 * works_texel(), 0.0);
    let ahead = vec2f(works_at(here + east), works_at(here + east.yx));
    let slope = (ahead - vec2f(works_at(here - east), works_at(here - east.yx))) / works_texel();
    return max(lift + dot(select(vec2f(0.0), slope, abs(slope) < vec2f(1.6)), across), 0.0);
}

// `bulge` is how far uneven ground may rise above a triangle's plane.
fn on_ground(feet: vec3f, across: vec2f, bulge: f32) -> vec4f {
    let place = feet.xy + across;
    let offset = vec3f(place, field_height(place + view.eye.xy) + floor_beside(feet, across) - view.eye.z);
    let distance = length(offset);
    // Enough to clear a bridge's planks, the curve of a hill, and the coarser triangles of far ground.
    let lift = 0.06 + f32(!FLAT_FIELD) * (bulge + 1.5 * distance / view.focal);
    let nearer = 0.002 * distance + lift / max(abs(offset.z) / distance, 0.06);
    // It must not come through battlements, nor show from below.
    if lift_at(feet) > 0.0 {
        return select(NOWHERE, project(offset + vec3f(0.0, 0.0, 0.06 + 0.0003 * distance)), feet.z < 0.0);
    }
    return project_nearer(offset, nearer);
}

fn herd_height(herd: u32) -> f32 {
    return unpack2x16float(herd_at(herd).extent).x;
}

fn is_engine(herd: Herd) -> bool {
    return temper_engine(herd.temper) != 0;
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
fn mean_soldier_light(toward_eye: vec3f, exposure: vec2f) -> vec3f {
    return soldier_light(normalize(toward_eye + vec3f(0.0, 0.0, 0.15)) * 0.65, exposure);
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
