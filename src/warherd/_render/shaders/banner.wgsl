struct Banner {
    offset: vec3f, // of its pole's foot
    scale: f32, // 0 where there is none
    herd: u32,
}
