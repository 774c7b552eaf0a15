// In place of lifts.wgsl, on a field with no works.

fn lift_row(id: u32) -> FrameLift {
    return FrameLift(0u, 0u);
}
