// One sun, one sky and one haze for everything; light.py gives their colours. Albedo is linear, and what these
// functions return is as displayed. GLOOM is the light on level ground, against the afternoon's.

const DIM = sqrt(GLOOM);
const WIND = vec2f(0.9, 0.45); // metres a second

fn daylight(normal: vec3f, sunlit: f32) -> vec3f {
    let sun = saturate(dot(normal, SUN) * 0.92 + 0.08) * sunlit;
    return SUNLIGHT * sun + mix(BOUNCED_LIGHT, SKYLIGHT, normal.z * 0.5 + 0.5);
}

// Soldiers get a little light from the camera too, so that they read against the sun and in the dark.
// `exposure` is how much of the sun reaches him, and how much torchlight.
fn soldier_light(normal: vec3f, exposure: vec2f) -> vec3f {
    let backlit = saturate(0.8 + 0.6 * dot(view.forward.xy, SUN.xy));
    let facing = saturate(0.2 - dot(normal, view.forward));
    var light = 0.8 * daylight(normal, exposure.x) + vec3f(0.42, 0.38, 0.32) * mix(GLOOM, DIM, 0.6) * backlit * facing;
    if TORCHES {
        light += TORCHLIGHT * exposure.y * saturate(0.4 + 0.4 * facing + 0.45 * dot(normal, view.right + view.up));
    }
    return light;
}

// A displayed colour, with torchlight added.
fn torchlit(color: vec3f, torchlight: f32) -> vec3f {
    if !TORCHES {
        return color;
    }
    let lit = color * color * (1.0 + TORCH_GAIN * torchlight);
    return sqrt(lit / (1.0 + 0.4 * (lit - color * color)));
}

// A square root stands in for sRGB's curve, after a shoulder that keeps highlights from clipping.
fn displayed(light: vec3f) -> vec3f {
    let exposed = max(light, vec3f(0.0)) * 1.22;
    return sqrt(exposed / (1.0 + 0.36 * exposed));
}

fn on_level_ground(albedo: vec3f) -> vec3f {
    return displayed(albedo * daylight(vec3f(0.0, 0.0, 1.0), 1.0));
}

fn haze_color(direction: vec3f) -> vec3f {
    let sunward = saturate(dot(direction.xy, SUN.xy) * 0.65 + 0.5);
    return mix(HAZE_AWAY_FROM_SUN, HAZE_TOWARD_SUN, sunward * sunward);
}

// The haze's colour times its share, and its share. Thin haze under a clear sky is bluer than the horizon.
fn haze_of(color: vec3f, share: f32) -> vec4f {
    return vec4f(color * mix(vec3f(0.78, 0.88, 1.0), vec3f(1.0), max(share, CLOUD_COVER)) * share, share);
}

fn haze_share(depth: f32) -> f32 {
    let thickness = select(depth, depth * (0.6 + depth * (0.9 + 0.5 * depth)), THICK_AIR);
    return thickness / (thickness + 1.0);
}

fn haze_at(offset: vec3f) -> vec4f {
    let distance = length(offset) + 1e-6;
    let place = abs(offset.xy + view.eye.xy);
    let share = max(haze_share(distance * view.haze), saturate(max(place.x, place.y) / view.horizon * 2.0 - 0.95));
    return haze_of(haze_color(offset / distance), share);
}

// Thick air changes too much across a large triangle for its corners to tell.
fn haze_within(at_corners: vec4f, offset: vec3f) -> vec4f {
    if !THICK_AIR {
        return at_corners;
    }
    let share = haze_share(length(offset) * view.haze);
    return vec4f(at_corners.rgb / max(at_corners.a, 1e-6), 1.0) * share;
}

fn through(haze: vec4f, color: vec3f) -> vec3f {
    return color * (1.0 - haze.a) + haze.rgb;
}
