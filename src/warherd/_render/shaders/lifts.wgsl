@group(0) @binding(19) var<storage, read> lifts: array<FrameLift>;

fn lift_row(id: u32) -> FrameLift {
    return lifts[id];
}
