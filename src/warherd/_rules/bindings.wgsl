// The buffers of layouts.BUFFERS, in its order, and then a frame's.

@group(0) @binding(0) var<storage, read_write> bodies: array<Body>;
@group(0) @binding(1) var<storage, read_write> minds: array<Mind>;
@group(0) @binding(2) var<storage, read_write> neighbours: array<Neighbour>;
@group(0) @binding(3) var<storage, read_write> arrows: array<Arrow>;
@group(0) @binding(4) var<storage, read_write> herds: array<Herd>;
@group(0) @binding(5) var<storage, read_write> starts: array<i32>;
@group(0) @binding(6) var<storage, read> tables: array<i32>;
@group(0) @binding(7) var<storage, read_write> counters: array<atomic<i32>>;

@group(0) @binding(8) var<storage, read_write> frame_soldiers: array<FrameSoldier>;
@group(0) @binding(9) var<storage, read_write> frame_arrows: array<FrameArrow>;
@group(0) @binding(10) var<storage, read_write> frame_herds: array<atomic<i32>>;
