// In place of find_shots.wgsl and shot_rises.wgsl, where there are only plain arrows.

fn note_shot(index: u32, row: FrameArrow) -> bool {
    return false;
}

fn shot_at(index: u32) -> Shot {
    return shot_of(arrows[index]);
}
