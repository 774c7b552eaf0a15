// For the passes that are one workgroup of TEAM threads.

// Two halves, read and written by turns, so that a step needs only one barrier.
var<workgroup> partial_sums: array<u32, 2 * TEAM>;

// The sum of the earlier threads' values, and the sum of all. Every thread must call it.
fn prefix_sum(thread: u32, value: u32) -> vec2u {
    var sum = value;
    var side = 0u;
    for (var reach = 1u; reach < TEAM; reach *= 2u) {
        partial_sums[side + thread] = sum;
        workgroupBarrier();
        if thread >= reach {
            sum += partial_sums[side + thread - reach];
        }
        side = TEAM - side;
    }
    partial_sums[side + thread] = sum;
    workgroupBarrier();
    let total = partial_sums[side + TEAM - 1u];
    workgroupBarrier();
    return vec2u(sum - value, total);
}
