// Trees, boulders, walls, crags and bridges.

struct Prop {
    @builtin(position) pixel: vec4f,
    @location(0) offset: vec4f, // and the material
    @location(1) color: vec4f, // and the height above the ground
    @location(2) haze: vec4f,
}

struct Placed {
    @location(0) point: vec4f,
    @location(1) color: vec4f,
    @location(2) place: vec4f,
    @location(3) look: vec4f,
}

@vertex
fn built_vertex(placed: Placed) -> Prop {
    return prop_at(placed.point, placed.color, placed.place, placed.look);
}

@vertex
fn grown_vertex(placed: Placed) -> Prop {
    return prop_at(placed.point, placed.color, placed.place, placed.look);
}

fn prop_at(point: vec4f, color: vec4f, place: vec4f, look: vec4f) -> Prop {
    var local = point.xyz;
    var albedo = color.rgb;
    if point.w == LEAVES {
        local = mix(vec3f(0.0, 0.0, 0.55), local, look.w);
        local.x += 0.008 * local.z * sin(view.seconds * 1.1 + place.x);
        albedo *= (1.0 + look.z * vec3f(0.42, 0.2, 0.05)) * mix(vec3f(1.15, 0.72, 0.9), vec3f(1.0), GRASSY);
    }
    albedo = mix(albedo, vec3f(dot(albedo, vec3f(0.3, 0.6, 0.1))), 0.5 * NIGHT);
    let offset = place.xyz - view.eye + turned(local, look.xy) * place.w;
    return Prop(project(offset), vec4f(offset, point.w), vec4f(albedo, color.w), haze_at(offset));
}

fn masonry(place: vec3f, normal: vec3f, pixel: f32) -> f32 {
    let along = select(place.y, place.x, abs(normal.y) > abs(normal.x));
    var at = select(vec2f(along, place.z), place.xy, normal.z > 0.7) / vec2f(0.85, 0.42) + 0.37;
    at.x += 0.47 * floor(at.y);
    let from_joint = (0.5 - abs(fract(at) - 0.5)) * vec2f(0.85, 0.42);
    let joint = 1.0 - smoothstep(0.0, 0.03 + pixel, min(from_joint.x, from_joint.y));
    return 1.0 + (0.4 * (cell_dice(vec2i(floor(at))).x - 0.5) - 0.42 * joint + 0.08) * saturate(1.3 - 6.0 * pixel);
}

fn crag(stone: vec3f, place: vec3f, normal: vec3f, stain: vec2f) -> vec3f {
    let bed = place.z + 0.6 * stain.y + dot(place.xy, vec2f(0.1, 0.06));
    let strata = noise(vec2f(bed * 0.16, dot(place.xy, vec2f(0.03, 0.02))));
    let layers = noise(vec2f(bed * 1.3, dot(place.xy, vec2f(0.3, 0.2)))).x;
    let facet = noise(normal.xy * 6.0).x;
    let rock = stone * (1.0 + strata.x * vec3f(0.34, 0.24, 0.12)) * (1.0 + 0.1 * layers + 0.2 * facet);
    let turf = smoothstep(0.7, 0.86, normal.z + 0.1 * stain.y + 0.2 * strata.y);
    return mix(rock, 0.87 * SOIL_USUAL, 0.85 * turf);
}

fn facet_normal(offset: vec3f) -> vec3f {
    let facet = normalize(cross(dpdx(offset), dpdy(offset)));
    return facet * -sign(dot(facet, offset));
}

@fragment
fn built_fragment(prop: Prop) -> @location(0) vec4f {
    let offset = prop.offset.xyz;
    let normal = facet_normal(offset);
    let place = offset + view.eye;
    var albedo = prop.color.rgb;
    if prop.offset.w > CRAG - 0.5 {
        let stain = noise(place.xy * 0.45 + place.z * vec2f(0.9, 0.6));
        albedo *= (1.0 + 0.16 * stain.x) * (0.62 + 0.38 * smoothstep(-0.3, 1.4, prop.color.a));
        if prop.offset.w > MASONRY - 0.5 {
            albedo *= masonry(place, normal, length(offset) / view.focal);
        } else {
            albedo = crag(albedo, place, normal, stain);
        }
    }
    let light = daylight(normal, 1.0) + 0.06 * GLOOM + 0.8 * TORCHLIGHT * torchlight_at(offset.xy);
    return vec4f(through(haze_within(prop.haze, offset), displayed(albedo * light)), 1.0);
}

@fragment
fn grown_fragment(prop: Prop) -> @location(0) vec4f {
    let through_leaves = vec3f(0.16, 0.2, 0.08) * f32(prop.offset.w > LEAVES - 0.5);
    let normal = facet_normal(prop.offset.xyz);
    let light = daylight(normal, 1.0) + through_leaves * GLOOM + 0.5 * TORCHLIGHT * torchlight_at(prop.offset.xy);
    let albedo = mix(prop.color.rgb, SOIL_USUAL, FROST * saturate(2.5 * normal.z - 0.7));
    return vec4f(through(prop.haze, displayed(albedo * light)), 1.0);
}
