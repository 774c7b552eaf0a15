// A far soldier is a box of his mean colour and his true area, spread exactly over the pixels that it touches.

const LARGEST_SPLAT = 8.0; // pixels, for those past the budget of billboards
const SPECKS = 0.24;
const STEEL = vec3f(0.85, 0.8, 0.72);

fn splat(id: u32, soldier: FrameSoldier, offset: vec3f, height: f32) {
    if is_behind_works(offset, height) {
        return;
    }
    let herd = herd_of(soldier);
    let dead = is_lying(soldier);
    var looks = vec2u(herd_at(herd).standing_color, herd_at(herd).standing_areas);
    if dead {
        looks = vec2u(herd_at(herd).lying_color, herd_at(herd).lying_areas);
    }
    let toward_eye = -normalize(offset);
    let above = saturate(toward_eye.z);
    let areas = unpack2x16float(looks.y);
    let body = mix(areas.x, areas.y, above * above);

    let side = unpack4x8unorm(herd_at(herd).color);
    // A sprite's light and dark parts make a crowd grainy. Splats have none, so they differ more from one another.
    let swirls = swirls_at(offset.xy + view.eye.xy);
    let clump = 1.0 + 0.16 * swirls.x * swirls.w + 0.14 * swirls.z * swirls.y;
    let tone = (1.0 + (tone_of(traits(id)) - 1.0) * select(3.6, 2.6, kept_apart(herd))) * clump;
    let dye = vec4f(side.rgb, 0.5 * tone * select(1.0, DEAD_TONE, dead));
    let exposure = exposure_at(offset, traits(id).x);
    let light = mean_soldier_light(toward_eye, exposure) * openness_at(select(0.58, 0.05, dead));
    let pixels = height * view.focal / length(offset);
    let emphasis = emphasis_at(herd, pixels);
    var albedo = linear_color(looks.x);
    // A splat has one colour, so the sashes of a crowd are shown by a share of its members.
    if kept_apart(herd) && traits(id).w < herd_at(herd).sash_share {
        albedo = unblended(albedo, 1.0, dye);
    }
    var color = soldier_color(albedo, dye, light, emphasis);
    // And some catch the sun, or show the dark between two men. Both keep the hue, which tells the sides apart.
    let luck = dice(~id).w;
    let speck = select(vec3f(0.35) * color, 1.5 * color + 0.15 * displayed(STEEL * light), luck < 0.5 * SPECKS);
    let is_speck = luck < SPECKS && temper_armed(herd_at(herd).temper) != 0;
    color = mix(color, speck, 0.6 * saturate(0.6 * pixels) * f32(is_speck));
    let tint = tint_of(soldier);
    if is_tinted(tint) {
        // One who wears no marking has no side to show.
        let shows_side = traits(id).z >= TINTED_SPLATS && herd_at(herd).emphasis != 0.0;
        color = soldier_color(tinted(lifted(vec3f(0.3)), f32(shows_side), 0.5, dye, tint), dye, light, 0.0);
    }
    if !dead && side.a != 0.0 {
        color = mix(color, SELECTION, 0.5);
    }

    let clip = project(offset + vec3f(0.0, 0.0, select(0.45, 0.1, dead) * height));
    let scale = view.focal / clip.w;
    let area = body * scale * scale;
    let tall = height * scale * select(0.85 - 0.35 * above * above, 0.15 + 0.35 * above, dead);
    let extent = clamp(vec2f(1.4 * area / tall, tall), vec2f(0.02), vec2f(LARGEST_SPLAT));
    let middle = pixel_of(clip);
    let low = max(middle - extent / 2.0, vec2f(0.0));
    let high = min(middle + extent / 2.0, view.size - 0.01);
    if any(low >= high) || clip.w <= view.near {
        return;
    }
    // A body counts as further off, so the living show over it.
    let word = splat_word(splat_nearness(clip.w * select(1.0, 1.01, dead)), color);
    // His legs are darker, which gives the near edge of a crowd its height.
    let lower = splat_word(word >> 16u, 0.66 * color);
    let waist = select(middle.y, view.size.y, extent.y < 1.5 || dead || kept_apart(herd));
    let density = min(area / (extent.x * extent.y), 1.0);
    let box = vec4u(vec4f(low, high));
    flag_tiles(box);
    for (var pixel = box.xy; pixel.y <= box.w; pixel = next_in(box, pixel)) {
        let overlap = min(high, vec2f(pixel + 1u)) - max(low, vec2f(pixel));
        add_splat(pixel, select(word, lower, f32(pixel.y) > waist), overlap.x * overlap.y * density);
    }
}
