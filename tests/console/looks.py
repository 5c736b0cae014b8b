"""What must hold for any page in a browser: accessible in light and dark, and whole at phone width."""

from axe_playwright_python.base import AXE_SCRIPT

DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 375, "height": 700}

# Rules that can only find something minor or moderate take a good part of the time, so they aren't run.
RUN_AXE = """async ([context, rules]) => {
  const grave = ({impact}) => ["serious", "critical"].includes(impact);
  const tags = ["experimental", "deprecated"];
  rules ??= axe._audit.rules
    .filter((rule) => grave(rule) && rule.enabled && !tags.some((tag) => rule.tags.includes(tag)))
    .map((rule) => rule.id);
  const found = await axe.run(context, {resultTypes: ["violations"], runOnly: rules, preload: false});
  return found.violations.map(({id, nodes}) => `${id}: ${nodes.map((node) => node.target).join(", ")}`);
}"""
# Cards clip their content, so the page's own width would not show every overflow.
STICKING_OUT = """() => [document.documentElement, ...document.querySelectorAll("main *")]
  .filter((part) => !part.parentElement?.closest(".table-scroll, .badge, .visually-hidden"))
  .filter((part) => (part.parentElement ? part.getBoundingClientRect().right : part.scrollWidth) > innerWidth)
  .map((part) => `sticks out: ${part.localName}.${part.getAttribute("class")}`)"""


def faults_of(page, *, sidebar=False):
    """Serious and critical axe-core violations, and whatever sticks out sideways, as the page stands.

    The sidebar is the same on every page, so it is checked only if asked for. A phone hides it, so seeing it
    in the dark takes a further pass.
    """
    size, faults = page.viewport_size, []
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    whole = {"include": "html", "exclude": [] if sidebar else "#sidebar"}
    passes = [("dark", PHONE, whole, None), ("light", DESKTOP, whole, None)]
    if sidebar:
        passes.insert(1, ("dark", DESKTOP, "#sidebar", ["color-contrast"]))
    for scheme, viewport, context, rules in passes:
        # With no transitions, colours are never measured halfway between the schemes.
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        page.set_viewport_size(viewport)
        found = page.evaluate(RUN_AXE, [context, rules]) + page.evaluate(STICKING_OUT)
        faults += [f"{scheme}, {viewport['width']} px: {fault}" for fault in found]
    page.set_viewport_size(size)
    return faults
