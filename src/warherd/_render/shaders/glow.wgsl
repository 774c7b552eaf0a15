// The light of burning shots, muzzles and blasts.

@compute @workgroup_size(WORKGROUP)
fn glow(@builtin(global_invocation_id) global: vec3u) {
    let step = (settings.arrows + MOST_GLOWING - 1u) / MOST_GLOWING;
    let index = global.x * step + scramble(global.x) % step;
    if index >= settings.arrows || arrows[index].flight == 0 {
        return;
    }
    let row = arrows[index];
    let shot = shot_of(row);
    var light = vec4f(0.0); // where, how wide and how strong
    if row.flight < 0 {
        let radius = f32(flight_ticks(u32(-row.flight))) / NEAR_METRE;
        let is_plain = shot.projectile == ARROW || shot.projectile == BULLET;
        let fiery = select(f32(shot.projectile == FIRE), smoothstep(2.0, 4.5, radius), is_plain);
        let left = saturate(1.0 - shot.ticks / 16.0);
        light = vec4f(shot.start.xy, 5.0 + 3.0 * radius, 12.0 * fiery * left * left * f32(flight_blow(u32(-row.flight)) == 0));
    } else if flight_trace(style_of(row)) == SMOKE {
        light = vec4f(shot.start.xy, 7.0, 2.5 * saturate(1.0 - shot.ticks / 2.5));
    } else if shot.projectile == FIRE && shot.ticks < shot.flight {
        let offset = flight_at(shot, shot.ticks).offset;
        let above = offset.z + view.eye.z - field_height(offset.xy + view.eye.xy);
        let flame = select(vec2f(6.0, 0.6), vec2f(14.0, 5.0), shot.is_heavy);
        light = vec4f(offset.xy, flame.x, flame.y / (1.0 + above * above / 40.0));
    }
    add_light(light.xy, light.z, light.w);
}
