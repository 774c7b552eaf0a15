// The surfaces of a castle, and the ground round it.

@group(0) @binding(3) var shadows: texture_depth_2d;
@group(0) @binding(4) var comparing: sampler_comparison;

const TRODDEN = 1.3 * SOIL_EARTH;
const GRIT = vec3f(0.177, 0.169, 0.13) + 0.6 * SOIL_EARTH;
const MOSS = vec3f(0.62, 0.72, 0.45);

fn sunlit_at(point: vec3f) -> f32 {
    let clip = sunward(point);
    let place = clip.xy * vec2f(0.5, -0.5) + 0.5;
    let level = max(clip.z, 1e-6);
    if FRUGAL {
        return textureSampleCompareLevel(shadows, comparing, place, level);
    }
    let step = 0.5 * site.scale * site.texel;
    var lit = textureSampleCompareLevel(shadows, comparing, place + step * vec2f(0.3, 0.8), level);
    lit += textureSampleCompareLevel(shadows, comparing, place + step * vec2f(0.8, -0.3), level);
    lit += textureSampleCompareLevel(shadows, comparing, place - step * vec2f(0.3, 0.8), level);
    return (lit + textureSampleCompareLevel(shadows, comparing, place - step * vec2f(0.8, -0.3), level)) / 4.0;
}

struct Face {
    @builtin(position) pixel: vec4f,
    @location(0) offset: vec4f, // and the height above the ground
    @location(1) normal: vec3f,
    @location(2) grain: vec2f,
    @location(3) @interpolate(flat) color: vec4f, // and its stuff
    @location(4) damage: f32,
    @location(5) haze: vec4f,
}

fn face_at(point: vec3f, above: f32, normal: vec3f, grain: vec2f, color: vec4f, damage: f32) -> Face {
    let offset = point - view.eye;
    return Face(project(offset), vec4f(offset, above), normal, grain, color, damage, haze_at(offset));
}

@vertex
fn wall_vertex(corner: Corner) -> Face {
    let section = sections[u32(corner.normal.w)];
    var now = moved(corner, section);
    if corner.point.w == CLOTH {
        let wave = 2.6 * corner.grain.x - 4.5 * view.seconds;
        now.point += corner.grain.x * (vec3f(0.06, 0.08, 0.025) * sin(wave) - vec3f(0.0, 0.0, 0.05));
        now.normal = normalize(now.normal + vec3f(0.8, -0.6, 0.4) * 0.6 * cos(wave));
    }
    let grain = corner.grain.xy - vec2f(0.0, now.drop);
    let color = vec4f(corner.color.rgb, corner.point.w);
    // The edge of a breach is as battered as a wall can be.
    let damage = max(section.damage, saturate(3.0 * sections[u32(corner.grain.w)].since));
    var face = face_at(now.point, corner.grain.z, now.normal, grain, color, damage);
    face.pixel = select(face.pixel, NOWHERE, section.since >= FALL);
    return face;
}

// What the joints and the stones' own tones do to a colour. `pixel` is in metres.
fn stones(grain: vec2f, stuff: f32, speck: vec2f, hurt: f32, pixel: f32) -> vec3f {
    let is_core = stuff == CORE;
    let size = select(select(vec2f(0.85, 0.42), vec2f(0.95, 0.68), stuff == PAVING), vec2f(0.34, 0.25), is_core);
    var at = grain / size + 0.37 + select(0.018, 0.45, is_core) * speck;
    let row = floor(at.y);
    at.x += 0.47 * row;
    at.x += 0.16 * sin(2.3 * at.x + 1.7 * row);
    let luck = cell_dice(vec2i(floor(at)));
    let part = fract(at);
    let from_joint = (0.5 - abs(part - 0.5)) * size;
    let width = select(0.022, 0.032, is_core);
    let joint = (1.0 - smoothstep(0.0, width + pixel, min(from_joint.x, from_joint.y))) * width / (width + 0.4 * pixel);
    let tone = (luck.x - 0.5) * select(0.36, 0.7, is_core) + (luck.y - 0.5) * vec3f(0.1, 0.02, -0.1);
    // Each stone's upper edge catches the light.
    let bevel = 0.16 * smoothstep(0.78, 0.95, part.y) * saturate(1.0 - 12.0 * pixel);
    var shade = 1.0 + (tone + bevel - 0.6 * joint + 0.03) * saturate(1.4 - 2.6 * pixel / size.y);
    // Blows knock stones out, in patches. A hole is darkest under its lintel.
    let is_out = hurt + 0.45 * luck.z > 0.98 && stuff != PAVING;
    shade *= select(1.0, (0.62 + 0.3 * speck.x) * (1.0 - 0.7 * smoothstep(0.45, 0.85, part.y)), is_out);
    return shade;
}

// Jagged lines that lean one way. They grow and widen with the hurt.
fn crack_at(grain: vec2f, hurt: f32, pixel: f32) -> f32 {
    let lanes = (grain.x + 0.3 * grain.y) / 2.6;
    let luck = dice(u32(i32(floor(lanes))));
    let kinks = abs(fract(grain.y * vec3f(0.31, 0.97, 2.3) + luck.xyz) - 0.5) - 0.25;
    let apart = abs((fract(lanes) - 0.5) * 2.6 + dot(kinks, vec3f(2.4, 0.75, 0.26)));
    let width = 0.075 * saturate(1.5 * hurt - 0.08 - 0.4 * luck.w) * (1.0 + 1.6 * kinks.z);
    return saturate((width - apart) / pixel + 0.5) * saturate(2.5 * width / pixel);
}

fn surface(face: Face) -> vec4f {
    let stuff = face.color.a;
    let normal = normalize(face.normal);
    let grain = face.grain;
    let above = face.offset.w;
    let pixel = 0.5 * (length(dpdx(face.offset.xyz)) + length(dpdy(face.offset.xyz)));
    let stain = noise(grain * vec2f(0.42, 0.24));
    let speck = noise(grain * select(vec2f(3.1), vec2f(16.0, 0.9), stuff == PLANK));
    let near = saturate(1.3 - 6.0 * pixel);

    var albedo = face.color.rgb * (1.0 + select(0.11, 0.3, stuff == PLANK) * speck.y * near * f32(stuff >= PLANK));
    if stuff >= DRESSED {
        let hurt = face.damage * (0.62 + 0.5 * stain.y) * f32(stuff != CORBELS);
        albedo *= (0.8 + 0.2 * smoothstep(0.0, 5.0, above)) * (1.0 + stain.x * vec3f(0.22, 0.2, 0.16));
        if stuff == CORBELS {
            let arch = vec2f((fract(2.0 * grain.x) - 0.5) / 0.32, max(grain.y - 0.55, 0.0) / 0.35);
            let hollow = saturate((1.0 - length(arch)) / (7.0 * pixel) + 0.5) * (0.45 + 0.55 * grain.y);
            albedo *= 1.05 - 0.8 * mix(0.45, hollow, saturate(1.5 - 5.0 * pixel));
        } else if stuff >= MASONRY {
            albedo *= stones(grain, stuff, speck, hurt, pixel);
        }
        let crack = max(crack_at(grain, hurt, pixel), crack_at(grain * vec2f(-0.8, 1.1) + 37.0, hurt - 0.25, pixel));
        albedo *= (1.0 - 0.85 * crack) * (1.0 - 0.22 * saturate(hurt));
        // Damp rises from the ground.
        let damp = (1.0 - smoothstep(0.0, 1.9, above + 0.7 * stain.y)) * saturate(1.0 - normal.z);
        albedo *= mix(vec3f(1.0), 0.8 * MOSS, 0.75 * damp);
    }
    let sunlit = sunlit_at(face.offset.xyz + view.eye + normal * (0.02 + 1.7 * site.texel));
    let torchlight = torchlight_at(face.offset.xy + normal.xy);
    // Walls light each other, which keeps the shaded ones warm.
    let light = daylight(normal, sunlit) + vec3f(0.13, 0.1, 0.06) * GLOOM + 0.9 * TORCHLIGHT * torchlight * torchlight;
    albedo = mix(albedo, SOIL_USUAL, FROST * saturate(normal.z) * saturate(0.8 + stain.x));
    return vec4f(through(face.haze, displayed(albedo * light)), 1.0);
}

@fragment
fn wall_fragment(face: Face) -> @location(0) vec4f {
    return surface(face);
}

struct Apron {
    @builtin(position) pixel: vec4f,
    @location(0) point: vec4f, // and how worn it is
    @location(1) haze: vec4f,
}

@vertex
fn apron_vertex(@location(0) point: vec4f) -> Apron {
    let offset = point.xyz + vec3f(0.0, 0.0, 0.01) - view.eye;
    // Hills are drawn more coarsely from afar.
    let nearer = site.hilly * (0.6 + 0.02 * length(offset)) + 0.0005 * length(offset);
    return Apron(project_nearer(offset, nearer), point, haze_at(offset));
}

@fragment
fn apron_fragment(apron: Apron) -> @location(0) vec4f {
    let torchlight = torchlight_at(apron.point.xy - view.eye.xy);
    let ragged = noise(apron.point.xy * 0.55);
    let fine = noise(apron.point.xy * 3.3) * saturate(1.5 - 8.0 * length(fwidth(apron.point.xy)));
    let worn = 0.7 * smoothstep(0.08, 0.42, apron.point.w * (1.0 + 0.5 * ragged.x + 0.35 * fine.y));
    let albedo = mix(TRODDEN, GRIT, smoothstep(0.45, 0.85, apron.point.w)) * (1.0 + 0.12 * ragged.y + 0.12 * fine.x);
    let earth = torchlit(on_level_ground(albedo), torchlight);
    let sunlit = sunlit_at(apron.point.xyz + vec3f(0.0, 0.0, 0.03));
    let shade = max(1.0 - sunlit, 0.3 * smoothstep(0.3, 0.7, apron.point.w)) * saturate(1.0 - 5.0 * torchlight);
    // Blending darkens every colour alike, so the blue of the sky's light is added.
    let kept = mix(1.0, SHADE.g, shade);
    let blue = vec3f(0.0, 0.012, 0.035) * DIM * shade * (1.0 - worn);
    let color = earth * worn * mix(vec3f(1.0), SHADE, 0.9 * shade) + blue;
    let cover = 1.0 - (1.0 - worn) * kept;
    return vec4f(color * (1.0 - apron.haze.a) + apron.haze.rgb * cover, cover);
}
