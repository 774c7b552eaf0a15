@group(0) @binding(9) var<storage, read> rises: array<f32>;

// With the arc that `note_shot` found for it.
fn shot_at(index: u32) -> Shot {
    var shot = shot_of(arrows[index]);
    if style_of(arrows[index]) != 0u {
        shot.rise = rises[index];
    }
    return shot;
}
