// The map that marks.py makes: mud in red, dust in green, and the root of torchlight in blue.

@group(0) @binding(20) var marks: texture_2d<f32>;
@group(0) @binding(21) var marks_sampler: sampler;

fn on_marks(offset: vec2f) -> vec2f {
    return (offset - view.marks.xy) * view.marks.z;
}

fn marks_at(offset: vec2f) -> vec4f {
    return textureSampleLevel(marks, marks_sampler, on_marks(offset), 0.0);
}

fn torchlight_in(marked: vec4f) -> f32 {
    return marked.b * marked.b;
}

fn torchlight_at(offset: vec2f) -> f32 {
    if !TORCHES {
        return 0.0;
    }
    return torchlight_in(marks_at(offset));
}

fn dust_color(torchlight: f32) -> vec3f {
    return torchlit(displayed(SOIL_DUST * (SKYLIGHT + 0.55 * SUNLIGHT)), 0.6 * torchlight);
}
