// Draws the conditioning maps of wit/painter.wit. An instance is the part of one body that lies in
// one patch, and all patches share one atlas.

// The points that a whole channel of distance stands for.
const REACH = 32.0;

// A body's maps go this many pixels past its edge, so that scaling them up mixes in nothing else.
const BLEED = 1.5;

// How far, in points, the pointer's glow spreads.
const GLOW = 48.0;

struct Instance {
    // The corners of the quad: in the atlas, in clip space, and in the frame, in points.
    @location(0) quad: vec4f,
    @location(1) covered: vec4f,
    // The centre of the body, and half its size.
    @location(2) body: vec4f,
    // Its corner radius, role and value, and the points of a pixel.
    @location(3) form: vec4f,
    // The pointer's place, and whether the body is hovered.
    @location(4) pointer: vec4f,
    // Whether it is pressed, and focused.
    @location(5) state: vec4f,
}

struct Pixel {
    @builtin(position) position: vec4f,
    @location(0) place: vec2f,
    @location(1) @interpolate(flat) body: vec4f,
    @location(2) @interpolate(flat) form: vec4f,
    @location(3) @interpolate(flat) pointer: vec4f,
    @location(4) @interpolate(flat) state: vec4f,
}

struct Maps {
    @location(0) shape: vec4f,
    @location(1) state: vec4f,
}

@vertex
fn corner(@builtin(vertex_index) index: u32, it: Instance) -> Pixel {
    let side = vec2f(f32(index & 1u), f32(index >> 1u));
    let position = vec4f(mix(it.quad.xy, it.quad.zw, side), 0.0, 1.0);
    let place = mix(it.covered.xy, it.covered.zw, side);
    return Pixel(position, place, it.body, it.form, it.pointer, it.state);
}

// The distance to the body's edge, which is negative inside.
fn outside(it: Pixel) -> f32 {
    let radius = min(it.form.x, min(it.body.z, it.body.w));
    let beyond = abs(it.place - it.body.xy) - it.body.zw + radius;
    return length(max(beyond, vec2f())) + min(max(beyond.x, beyond.y), 0.0) - radius;
}

// For a body of the patch's own layer.
@fragment
fn own(it: Pixel) -> Maps {
    let away = outside(it);
    if away > BLEED * it.form.w {
        discard;
    }
    let down = 0.5 + 0.5 * (it.place.y - it.body.y) / it.body.w;
    let apart = (it.place - it.pointer.xy) / GLOW;
    let hover = it.pointer.z * (0.5 + 0.5 * exp(-dot(apart, apart)));
    return Maps(vec4f(it.form.y / 255.0, -away / REACH, down, it.form.z), vec4f(hover, it.state.xy, 1.0));
}

// For a body of a later layer. Blending keeps the least distance, and nothing else is written.
@fragment
fn later(it: Pixel) -> Maps {
    return Maps(vec4f(), vec4f(outside(it) / REACH));
}
