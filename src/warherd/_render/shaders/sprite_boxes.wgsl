// Where a sprite lies on its page, and in the picture.

@group(0) @binding(7) var sprites: texture_2d<u32>; // a table
@group(0) @binding(11) var sprite_color: texture_2d_array<f32>;
@group(0) @binding(9) var sprite_surface: texture_2d_array<f32>;
@group(0) @binding(10) var sprite_sampler: sampler;

const PAGE = vec2f(PAGE_WIDTH, PAGE_HEIGHT);

// One corner of a sprite's box.
struct Corner {
    metres: vec2f,
    texel: vec4f,
    cell: vec4f,
    texel_metres: f32,
}

fn sprite_corner(which: u32, index: u32, metres_per_pixel: f32, softness: f32) -> Corner {
    let sprite = sprite_at(which);
    let start = vec2f(vec2u(sprite.x, sprite.y));
    let size = vec2f(vec2u(sprite.width, sprite.height));
    let origin = vec2f(sprite.left, sprite.top);
    let texel_metres = (sprite.right - origin.x) / max(size.x, 1.0);
    var mip = clamp(log2(metres_per_pixel / texel_metres) - 0.3, softness, SPRITE_MIPS - 1.0);
    if FRUGAL {
        mip = round(mip - 0.1);
    }
    // Filtering spreads the edge, so the box grows with it.
    let margin = 0.45 * exp2(mip);
    let within = quad_corner(index) * (size + 2.0 * margin) - margin;
    let cell = vec4f(floor(start / CELL_ALIGNMENT), ceil((start + size) / CELL_ALIGNMENT)) * CELL_ALIGNMENT;
    let texel = vec4f(start + within, f32(sprite.page), mip);
    return Corner(origin + within * vec2f(texel_metres, -texel_metres), texel, cell, texel_metres);
}

fn texel_at(corner: Corner, metres: vec2f) -> vec4f {
    return corner.texel + vec4f((metres - corner.metres) / corner.texel_metres * vec2f(1.0, -1.0), 0.0, 0.0);
}

// The corner, moved out until the box holds another.
fn reaching(corner: Corner, index: u32, middle: vec2f, half: vec2f) -> vec2f {
    let outward = (quad_corner(index) * 2.0 - 1.0) * vec2f(1.0, -1.0);
    return max(corner.metres * outward, middle * outward + half) * outward;
}

// Where to sample, and a weight that fades as if all round the cell were clear.
fn within_cell(texel: vec4f, cell: vec4f) -> vec3f {
    let width = f32(1u << u32(texel.w + 0.99));
    let held = clamp(texel.xy, cell.xy + 0.5 * width, cell.zw - 0.5 * width);
    let fade = saturate(1.0 - abs(texel.xy - held) / width);
    return vec3f(held / PAGE, fade.x * fade.y);
}

fn facing_eye(feet: vec3f, metres: vec2f) -> vec4f {
    let toward_eye = -normalize(feet);
    let level_right = cross(vec3f(0.0, 0.0, 1.0), toward_eye);
    let right = select(normalize(level_right), view.right, length(level_right) < 1e-5);
    let up = cross(toward_eye, right);
    // Below his feet the sprite shows what lies on the ground in front of him; above, what stands upright.
    let slope = max(toward_eye.z, 0.15) / max(up.z, 0.15);
    let nearer = 0.35 + min(max(-metres.y / slope, metres.y * slope), 4.0 * abs(metres.y) + 1.0);
    let offset = feet + right * metres.x + up * metres.y;
    if lift_at(feet) > 0.0 {
        // Unless he is seen from well above, he has the depth of an upright, or he would show through battlements.
        let upright = 0.1 + metres.y * clamp(toward_eye.z / max(up.z, 0.15), -2.0, 2.0);
        let bias = mix(upright, nearer, smoothstep(0.15, 0.75, toward_eye.z));
        return project(offset * max(1.0 - bias / length(offset), 0.5));
    }
    return project_nearer(offset, nearer);
}

// The middle and the radii of a small billboard's shadow, in metres across the picture from his feet.
fn blot_under(height: f32, toward_eye: vec3f, distance: f32) -> vec4f {
    let behind = vec3f(-view.right.y, view.right.x, 0.0);
    let middle = -0.38 * height * vec2f(dot(SUN, view.right), dot(SUN, behind) * toward_eye.z);
    return vec4f(middle, vec2f(0.35, 0.4 * max(toward_eye.z, 0.1)) * height + 0.5 * distance / view.focal);
}

// His dye if his colours are kept apart or tinted, or else 0; and his tint, over a byte of his sprite's mean `side`.
fn sash_of(dye: u32, apart: bool, tint: u32, side: f32) -> vec2u {
    return vec2u(select(0u, dye, apart), select(0u, tint | u32(255.0 * saturate(side)), is_tinted(tint)));
}

// Linear colour, and coverage. A `sash` that is not 0 costs a second look-up.
fn small_texel(place: vec2f, page: i32, mip: f32, sash: vec2u) -> vec4f {
    let texel = textureSampleLevel(sprite_color, sprite_sampler, place, page, mip);
    let uncover = 1.0 / max(texel.a, 0.004);
    let root = texel.rgb * uncover;
    if (ANY_KEPT_APART || TINT_COUNT != 0) && sash.x != 0u {
        let side = textureSampleLevel(sprite_surface, sprite_sampler, place, page, mip).a * uncover;
        let dye = unpack4x8unorm(sash.x);
        if is_tinted(sash.y) {
            // So small a sprite is a blur. Parted near its mean, it shows both colours whatever he wears.
            return vec4f(tinted(lifted(root * root), side, 0.95 * unpack4x8unorm(sash.y).x, dye, sash.y), texel.a);
        }
        return vec4f(unblended(root * root, side, dye), texel.a);
    }
    return vec4f(root * root, texel.a);
}
