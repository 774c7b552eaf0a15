// A blast that is to be drawn.
struct Blast {
    offset: vec3f, // of its centre, on the ground or on what stands there
    radius: f32,
    seconds: f32, // since it went off
    strength: f32, // below 1 where it is about to be left out
    seed: u32,
    haze: u32,
    projectile: i32, // that caused it; BLOW, or ARROW if neither did
}

const BLOW = -1;
const BLAST_SECONDS = BLAST_TICKS / TICKS_PER_SECOND;

// 0 for the dust of a heavy blow, and 1 for a ball of fire.
fn violence_of(blast: Blast) -> f32 {
    if blast.projectile != ARROW && blast.projectile != BULLET {
        return f32(blast.projectile == FIRE);
    }
    return smoothstep(2.0, 4.5, blast.radius);
}

// 1 for a stone's, which throws up thick dust and pieces of rock.
fn rubble_of(blast: Blast) -> f32 {
    return f32(SHOTS && blast.projectile == STONE);
}

// From 0 to 1. A small one is over before its maker's next blow takes its row.
fn progress_of(blast: Blast) -> f32 {
    return saturate(blast.seconds / (BLAST_SECONDS * mix(0.7, 1.0, violence_of(blast) + rubble_of(blast))));
}

// From 0 to 1, fast at first.
fn burst(progress: f32, haste: f32) -> f32 {
    return 1.0 - pow(max(1.0 - progress, 1e-6), haste);
}

// How far the ring has run, in radii.
fn front_of(progress: f32) -> f32 {
    return burst(progress, 5.0);
}

fn flash_of(blast: Blast) -> f32 {
    let left = saturate(1.0 - blast.seconds / 0.25);
    return saturate(blast.seconds / 0.02) * left * left * violence_of(blast);
}
