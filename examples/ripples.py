# Waves from two sources meet in a shader. Drag the second source about.
title("Ripples")
seconds = state(0.0)

left, right = columns(2)
with left:
    wavelength = slider("Wavelength", 10, 80, 28)
with right:
    water = color("Water", "#1f8fbf")
seconds += timer(0.04, running=toggle("Moving", False))

shader(
    """
    fn wave(place: vec2f, source: vec2f) -> f32 {
        let apart = distance(place, source * resolution);
        return sin(6.283 * (apart / wavelength - seconds)) / (1 + apart / 160);
    }

    fn main(uv: vec2f) -> vec3f {
        let place = uv * resolution;
        let height = wave(place, vec2f(0.35, 0.5)) + wave(place, pointer.xy);
        return water * (0.8 + 0.35 * height) + 0.5 * smoothstep(0.7, 1.8, height);
    }
    """,
    "Pond",
    480,
    300,
    wavelength=wavelength,
    seconds=seconds,
    water=water,
)
