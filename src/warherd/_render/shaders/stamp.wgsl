// The smallest billboards are stamped among the splats, pixel by pixel: a software adapter spends more on setting
// up two triangles than on the few pixels that they cover.

const LARGEST_STAMP = 96.0; // pixels; it bounds the loop
// Where he covers less of a pixel than this, those just behind him give it its colour.
const FRINGE = 0.3;
const JUST_BEHIND = 1.012;
const USUAL_OPENNESS = 0.85;

// How metres across his sprite lie in the picture. In its corners he leans, as a quad would.
struct Placing {
    feet: vec2f,
    to_pixels: mat2x2f,
    to_metres: mat2x2f,
}

fn placing_of(offset: vec3f) -> Placing {
    let feet = pixel_of(facing_eye(offset, vec2f(0.0)));
    let right = pixel_of(facing_eye(offset, vec2f(1.0, 0.0))) - feet;
    let up = pixel_of(facing_eye(offset, vec2f(0.0, 1.0))) - feet;
    let to_pixels = mat2x2f(right, up);
    return Placing(feet, to_pixels, mat2x2f(up.y, -right.y, -up.x, right.x) * (1.0 / determinant(to_pixels)));
}

// The pixels of a box that is given in metres, with their tiles flagged. If there are none, its rows run backward.
fn claim_pixels(placing: Placing, middle: vec2f, half: vec2f) -> vec4u {
    let centre = placing.feet + placing.to_pixels * middle;
    let extent = vec2f(length(placing.to_pixels[0]), length(placing.to_pixels[1]));
    let reach = min(half * extent, vec2f(LARGEST_STAMP / 2.0));
    let first = max(round(centre - reach), vec2f(0.0));
    let last = min(round(centre + reach), view.size) - 1.0;
    if !all(first <= last) {
        return vec4u(0u, 1u, 0u, 0u);
    }
    let box = vec4u(vec4f(first, last));
    flag_tiles(box);
    return box;
}

fn stamp_shadow(pick: Pick, placing: Placing, depth: f32) {
    let distance = length(pick.offset);
    let blot = blot_under(pick.height, -pick.offset / distance, distance);
    let word = splat_word(splat_nearness(depth * JUST_BEHIND * JUST_BEHIND), unpack4x8unorm(pick.shade).rgb);
    let strength = 0.3 * saturate(0.35 + 0.07 * pick.height * view.focal / distance);
    let box = claim_pixels(placing, blot.xy, 0.72 * blot.zw);
    let per_radius = 1.0 / blot.zw;
    for (var pixel = box.xy; pixel.y <= box.w; pixel = next_in(box, pixel)) {
        let within = (placing.to_metres * (vec2f(pixel) + 0.5 - placing.feet) - blot.xy) * per_radius;
        add_splat(pixel, word, strength * saturate(1.3 - 1.5 * dot(within, within)));
    }
}

fn stamp_body(pick: Pick, placing: Placing, depth: f32) {
    let distance = length(pick.offset);
    let sprite = sprite_at(pick.sprite);
    let corner = sprite_corner(pick.sprite, 0u, distance / view.focal, 0.0);
    let stretch = vec2f(1.0, pick.stretch) * pick.scale;
    let low = vec2f(sprite.left, sprite.bottom) * stretch;
    let high = vec2f(sprite.right, sprite.top) * stretch;
    let box = claim_pixels(placing, (low + high) / 2.0, (high - low) / 2.0);
    let at_feet = texel_at(corner, vec2f(0.0));
    let texels_per_metre = vec2f(1.0, -1.0) / (stretch * corner.texel_metres);
    let inset = 0.5 * exp2(at_feet.w);

    // The square of his displayed colour is about base + gain times the sprite's.
    let dye = unpack4x8unorm(pick.dye);
    let light = mean_soldier_light(-pick.offset / distance, unpack2x16unorm(pick.exposure)) * USUAL_OPENNESS;
    let tint = tint_in(pick.size_and_tint);
    // Some show more of their own colours, or a crowd would be a carpet.
    let boldness = select(1.0, 0.35, dice(~pick.id).w < 0.3);
    let emphasis = select(emphasis_at(pick.herd, pick.height * view.focal / distance) * boldness, 0.0, is_tinted(tint));
    let apart = kept_apart(pick.herd) || is_tinted(tint);
    let sash = sash_of(pick.dye, apart, tint, sprite.side);
    let black = dyed(vec3f(0.0), select(sprite.side, 0.0, apart), dye);
    let darkest = soldier_color(black, dye, light, emphasis);
    let grey = soldier_color(black + 0.25, dye, light, emphasis);
    let base = darkest * darkest;
    let gain = (grey * grey - base) / 0.25;
    // What shows past his edge is not known yet, and is most likely the shaded side of a man like him.
    let behind = 0.6 * (base + gain * vec3f(sprite.red, sprite.green, sprite.blue));
    let nearness = vec2u(splat_nearness(depth), splat_nearness(depth * JUST_BEHIND));

    for (var pixel = box.xy; pixel.y <= box.w; pixel = next_in(box, pixel)) {
        let metres = placing.to_metres * (vec2f(pixel) + 0.5 - placing.feet);
        let place = clamp(at_feet.xy + metres * texels_per_metre, corner.cell.xy + inset, corner.cell.zw - inset);
        let texel = small_texel(place * (1.0 / PAGE), i32(at_feet.z), at_feet.w, sash);
        let squared = mix(behind, base + gain * texel.rgb, saturate(1.3 * texel.a));
        let color = sqrt(squared * (openness_at(metres.y * pick.rise) * (1.0 / USUAL_OPENNESS)));
        if texel.a > 0.05 {
            let word = splat_word(select(nearness.x, nearness.y, texel.a < FRINGE), color);
            add_splat(pixel, word, texel.a * (0.8 + 1.6 * texel.a * texel.a));
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn stamp(@builtin(global_invocation_id) global: vec3u, @builtin(num_workgroups) groups: vec3u) {
    // Workgroups take the nearest and the farthest by turns: llvmpipe gives each thread an unbroken run of them.
    let group = invocation(global, groups) / WORKGROUP;
    let turn = select(group / 2u, groups.x * groups.y - 1u - group / 2u, group % 2u == 1u);
    let slot = sorting.tally.drawn + turn * WORKGROUP + global.x % WORKGROUP;
    if slot >= sorting.tally.kept {
        return;
    }
    // Stamps need no order, so nothing is stored for them.
    let pick = pick_of(sorting.binned[slot].id, true);
    let placing = placing_of(pick.offset);
    // The dead have less rise, and lie behind the living.
    let depth = dot(pick.offset, view.forward) * select(1.0, 1.005, pick.rise * pick.height < 0.9);
    if depth > view.near && !is_behind_works(pick.offset, pick.height) {
        if lift_at(pick.offset) == 0.0 {
            stamp_shadow(pick, placing, depth);
        }
        stamp_body(pick, placing, depth);
    }
}
