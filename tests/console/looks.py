"""What must hold for any page in a browser: accessible in light and dark, and whole at phone width."""

from axe_playwright_python.base import AXE_SCRIPT

DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 375, "height": 700}

RUN_AXE = """async (rules) => {
  const found = await axe.run({resultTypes: ["violations"], ...(rules && {runOnly: rules})});
  return found.violations
    .filter((violation) => ["serious", "critical"].includes(violation.impact))
    .map((violation) => `${violation.id}: ${violation.nodes.map((node) => node.target).join(", ")}`);
}"""
# Cards clip their content, so the page's own width would not show every overflow.
STICKING_OUT = """() => [document.documentElement, ...document.querySelectorAll("main *")]
  .filter((part) => !part.parentElement?.closest(".table-scroll, .badge, .visually-hidden"))
  .filter((part) => (part.parentElement ? part.getBoundingClientRect().right : part.scrollWidth) > innerWidth)
  .map((part) => `sticks out: ${part.localName}.${part.getAttribute("class")}`)"""


def faults_of(page):
    """Serious and critical axe-core violations, and whatever sticks out sideways, as the page stands."""
    size, faults = page.viewport_size, []
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    for scheme, viewport, rules in (
        ("dark", PHONE, None),
        ("dark", DESKTOP, ["color-contrast", "link-in-text-block"]),
        ("light", DESKTOP, None),
    ):
        # With no transitions, colours are never measured halfway between the schemes.
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        page.set_viewport_size(viewport)
        found = page.evaluate(RUN_AXE, rules) + page.evaluate(STICKING_OUT)
        faults += [f"{scheme}, {viewport['width']} px: {fault}" for fault in found]
    page.set_viewport_size(size)
    return faults
