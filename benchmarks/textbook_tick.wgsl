// The textbook tick: floats, and every soldier looks at every soldier of every herd.

struct Soldier {
    position: vec2f,
    direction: vec2f,
    health: f32,
    timer: f32,
    state: u32,
    herd: u32,
}

struct Herd {
    first: u32,
    end: u32,
    side: u32,
    spare: u32,
}

@group(0) @binding(0) var<storage, read> herds: array<Herd>;
@group(0) @binding(1) var<storage, read> before: array<Soldier>;
@group(0) @binding(2) var<storage, read_write> after: array<Soldier>;
@group(0) @binding(3) var<storage, read_write> blows: array<atomic<u32>>;

const IDLE = 0u;
const RUN = 1u;
const ATTACK = 2u;
const DEATH = 3u;
const TICK = 0.05;

@compute @workgroup_size(64)
fn act(@builtin(global_invocation_id) id: vec3u) {
    let i = id.x;
    if i >= SOLDIERS {
        return;
    }
    var me = before[i];
    let side = herds[me.herd].side;
    let next = me.position + me.direction * SPEED * TICK;
    var nearest = 1e9;
    var enemy = i;
    var blocked = false;
    for (var h = 0u; h < HERDS; h++) {
        let herd = herds[h];
        for (var other = herd.first; other < herd.end; other++) {
            let state = before[other].state;
            let position = before[other].position;
            if state == DEATH || other == i {
                continue;
            }
            if herd.side == side {
                blocked = blocked || (state != RUN && distance(position, next) < 2.0 * RADIUS);
            } else if distance(position, me.position) < nearest {
                nearest = distance(position, me.position);
                enemy = other;
            }
        }
    }
    if me.health <= 0.0 {
        me.state = DEATH;
    } else if enemy == i {
        me.state = IDLE;
    } else {
        me.direction = normalize(before[enemy].position - me.position);
        if nearest <= 2.0 * RADIUS + REACH {
            me.state = ATTACK;
            me.timer -= TICK;
            if me.timer <= 0.0 {
                me.timer += INTERVAL;
                atomicAdd(&blows[enemy], 1u);
            }
        } else if blocked {
            me.state = IDLE;
        } else {
            me.state = RUN;
            me.position = next;
        }
    }
    after[i] = me;
}

@compute @workgroup_size(64)
fn take_blows(@builtin(global_invocation_id) id: vec3u) {
    if id.x < SOLDIERS {
        after[id.x].health -= f32(atomicExchange(&blows[id.x], 0u)) * DAMAGE;
    }
}
