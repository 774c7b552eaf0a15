// Each pixel has two words. The first holds the nearness and colour of its nearest splat, and is kept by atomicMax.
// The second adds up coverage. Neither depends on the order of soldiers.

const COVERAGE_STEPS = 4096.0;
const NEARNESS_PER_OCTAVE = 3000.0;
const FIVE_SIX_FIVE = vec3f(31.0, 63.0, 31.0);

fn splat_nearness(depth: f32) -> u32 {
    return u32(clamp(65535.0 - log2(depth) * NEARNESS_PER_OCTAVE, 1.0, 65535.0));
}

fn splat_word(nearness: u32, color: vec3f) -> u32 {
    let channels = vec3u(saturate(color) * FIVE_SIX_FIVE + 0.5);
    return (nearness << 16u) | (channels.r << 11u) | (channels.g << 5u) | channels.b;
}

fn splat_depth(word: u32) -> f32 {
    return exp2(f32(65535u - (word >> 16u)) / NEARNESS_PER_OCTAVE);
}

fn splat_color(word: u32) -> vec3f {
    return vec3f(vec3u(word >> 11u, word >> 5u, word) & vec3u(31u, 63u, 31u)) / FIVE_SIX_FIVE;
}
