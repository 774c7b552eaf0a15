// The rows of blasts, and how large each is in the picture.

const SMALLEST_BLAST = 0.7; // pixels of radius

struct Blasting {
    found: atomic<u32>, // they are listed from the end of `flying`
    kept: atomic<u32>,
    sizes: array<atomic<u32>, BLAST_SIZES>, // how many were found, by each doubling of their size
    chosen: array<vec2u>, // a row, and its distance
}

@group(0) @binding(8) var<storage, read_write> blasting: Blasting;

fn blast_radius(row: FrameArrow) -> f32 {
    return min(f32(flight_ticks(u32(-row.flight))) / NEAR_METRE, WIDEST_BLAST);
}

fn blast_offset(row: FrameArrow) -> vec3f {
    return from_of(row);
}

// Doublings of its radius in pixels, from the smallest that is drawn.
fn blast_size(row: FrameArrow) -> f32 {
    let radius = blast_radius(row);
    let pixels = radius * view.focal / max(length(blast_offset(row)), radius);
    return min(log2(pixels / SMALLEST_BLAST), BLAST_SIZES - 1.0);
}

fn blast_shows(row: FrameArrow) -> bool {
    return ticks_flown(row) < BLAST_TICKS && blast_size(row) > 0.0
        && in_view(blast_offset(row), 1.8 * blast_radius(row) + 1.0);
}
