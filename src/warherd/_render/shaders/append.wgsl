// Adds to a list with one atomic on its length for each workgroup: a GPU does those on one word in single file.
// The shader defines `lengthen_list`, which adds so many places and returns the first.

var<workgroup> appended_here: atomic<u32>;
var<workgroup> first_appended: u32;

// This thread's place in the list, if it has an entry. Every thread of the workgroup must call it, once.
fn append(thread: u32, has_entry: bool) -> u32 {
    // wgpu does not clear a workgroup's memory.
    if thread == 0u {
        atomicStore(&appended_here, 0u);
    }
    workgroupBarrier();
    var own = 0u;
    if has_entry {
        own = atomicAdd(&appended_here, 1u);
    }
    workgroupBarrier();
    if thread == 0u {
        let entries = atomicLoad(&appended_here);
        if entries != 0u {
            first_appended = lengthen_list(entries);
        }
    }
    workgroupBarrier();
    return first_appended + own;
}
