// Land so far off that a map can hold its grain too, which saves a look-up in every pixel.

// A texel shows grain finer than itself, to make up for the contrast that filtering it again will take.
const FINER = 0.75;

@vertex
fn graining_vertex(@builtin(vertex_index) index: u32) -> Screen {
    return cover_screen(index);
}

@fragment
fn graining_fragment(screen: Screen) -> @location(0) vec4f {
    let place = screen.place * vec2f(level.half, -level.half);
    let on_grain = place / GRAIN_TILE;
    return ground_at(vec4f(map_place(place), on_grain), place, spread_of(on_grain) * (FINER * FINER));
}

@vertex
fn far_vertex(@builtin(vertex_index) index: u32, @location(0) square: vec4f) -> Land {
    return land_vertex(index, square);
}

@fragment
fn far_fragment(land: Land) -> @location(0) vec4f {
    return finished(land, map_at(land.places.xy, spread_of(land.places.xy)).rgb);
}
