// How much of the sun, and of torchlight, reaches a soldier.

@group(0) @binding(18) var hill_shade: texture_2d<f32>;

const WALL_STEPS = 5.0;
const HIGHEST_SHADING_WALL = 12.0; // metres

fn hill_sunlit(offset: vec3f) -> f32 {
    if FLAT_FIELD {
        return 1.0;
    }
    return 1.0 - textureSampleLevel(hill_shade, marks_sampler, map_place(offset.xy + view.eye.xy), 0.0).r;
}

// Each man looks toward the sun at steps of his own, so that a crowd shows no bands.
fn wall_sunlit(feet: vec3f, luck: f32) -> f32 {
    if !WALLS {
        return 1.0;
    }
    let chest = lift_at(feet) + 1.1;
    var shaded = 0.0;
    for (var step = 0.0; step < WALL_STEPS; step += 1.0) {
        let share = (step + 0.7 + 0.3 * luck) / WALL_STEPS;
        let rise = HIGHEST_SHADING_WALL * share * (0.25 + 0.75 * share) * 0.7;
        shaded = max(shaded, works_at(feet.xy + view.eye.xy + SUN.xy / SUN.z * rise) - chest - rise + 0.5);
    }
    return 1.0 - saturate(shaded);
}

fn exposure_at(feet: vec3f, luck: f32) -> vec2f {
    return vec2f(hill_sunlit(feet) * wall_sunlit(feet, luck), torchlight_at(feet.xy));
}
