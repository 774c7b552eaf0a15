// One sun, one sky and one haze for everything. Albedo is linear; what these functions return is as displayed.

const SUN = vec3f(SUN_X, SUN_Y, SUN_Z);
const SUNLIGHT = vec3f(1.55, 1.29, 0.92);
const SKYLIGHT = vec3f(0.31, 0.39, 0.55);
const BOUNCED_LIGHT = vec3f(0.22, 0.21, 0.13);
// What shade does to the displayed colour of level ground.
const SHADE = vec3f(0.45, 0.52, 0.66);
const HAZE_AWAY_FROM_SUN = vec3f(0.73, 0.81, 0.89);
const HAZE_TOWARD_SUN = vec3f(0.92, 0.89, 0.84);

fn daylight(normal: vec3f, sunlit: f32) -> vec3f {
    let sun = saturate(dot(normal, SUN) * 0.92 + 0.08) * sunlit;
    return SUNLIGHT * sun + mix(BOUNCED_LIGHT, SKYLIGHT, normal.z * 0.5 + 0.5);
}

// Soldiers get a little light from the camera too, so that they read against the sun.
fn soldier_light(normal: vec3f) -> vec3f {
    let backlit = saturate(0.8 + 0.6 * dot(view.forward.xy, SUN.xy));
    return 0.8 * daylight(normal, 1.0) + vec3f(0.42, 0.38, 0.32) * backlit * saturate(0.2 - dot(normal, view.forward));
}

// A square root stands in for sRGB's curve, after a shoulder that keeps highlights from clipping.
fn displayed(light: vec3f) -> vec3f {
    let exposed = max(light, vec3f(0.0)) * 1.22;
    return sqrt(exposed / (1.0 + 0.36 * exposed));
}

fn haze_color(direction: vec3f) -> vec3f {
    let sunward = saturate(dot(direction.xy, SUN.xy) * 0.65 + 0.5);
    return mix(HAZE_AWAY_FROM_SUN, HAZE_TOWARD_SUN, sunward * sunward);
}

// The haze's colour times its share, and its share. Thin haze is bluer than the horizon.
fn haze_of(color: vec3f, share: f32) -> vec4f {
    return vec4f(color * mix(vec3f(0.78, 0.88, 1.0), vec3f(1.0), share) * share, share);
}

fn haze_at(offset: vec3f) -> vec4f {
    let distance = length(offset) + 1e-6;
    let depth = distance * view.haze;
    let place = abs(offset.xy + view.eye.xy);
    let share = max(depth / (depth + 1.0), saturate(max(place.x, place.y) / view.horizon * 2.0 - 0.95));
    return haze_of(haze_color(offset / distance), share);
}

fn through(haze: vec4f, color: vec3f) -> vec3f {
    return color * (1.0 - haze.a) + haze.rgb;
}
