"""Set-up mode's panel for the armies: the herd in hand."""

from imgui_bundle import imgui

from warherd._scenario.checking import folded
from warherd._schema.limits import MAX_SOLDIERS
from warherd._viewer import theme
from warherd._viewer.controls import placing
from warherd._viewer.draft import Draft
from warherd._viewer.herd_tables import can_carry_ladders
from warherd._viewer.hud.card import formation_buttons
from warherd._viewer.hud.top import MENU_HEIGHT, SIDE_WIDTH
from warherd._viewer.session import Brush, Session
from warherd._viewer.theme import MARGIN, Icon
from warherd._viewer.widgets import RIGHT, Widgets, panel
from warherd._viewer.wording import money

_COUNTS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000)
_KINDS_TO_A_PAGE = 12
_SIDES_TO_A_ROW = 8
_INNER = SIDE_WIDTH - 20


def draw_muster(session: Session, draft: Draft) -> None:
    brush, side_rows = session.brush, -(-len(draft.sides) // _SIDES_TO_A_ROW)
    kind_rows = -(-min(len(draft.kinds), _KINDS_TO_A_PAGE) // 3)
    box = (MARGIN, 2 * MARGIN + MENU_HEIGHT, SIDE_WIDTH, 186 + 34 * (side_rows + kind_rows))
    with panel(session.fonts, "muster", box) as widgets:
        y = 18
        widgets.caption(14, y, "side")
        widgets.text(SIDE_WIDTH - 14, y, brush.side, size=13, align=RIGHT, room=180)
        brush.side = draw_swatches(widgets, draft, y + 12, brush.side) or brush.side
        y += 28 + 34 * side_rows
        _draw_kinds(session, draft, widgets, y)
        y += 28 + 34 * kind_rows
        _draw_count(brush, draft, widgets, y)
        widgets.caption(14, y + 58, "formation")
        if brush.kind and can_carry_ladders(kind := draft.kinds[brush.kind]) and not kind.stats.climbs:
            box, tip = (SIDE_WIDTH - 112, y + 46, 100, 20), "The herds that you place can climb ramparts"
            brush.has_ladders ^= widgets.button(
                "with ladders", box, label="With ladders", tip=tip, chosen=brush.has_ladders, size=13
            )
        formations = {draft.block(herd).formation for herd in session.selected} or {brush.formation}
        if (formation := formation_buttons(widgets, y + 70, SIDE_WIDTH, formations)) is not None:
            placing.form(session, formation)


def draw_swatches(widgets: Widgets, draft: Draft, y: float, chosen: str, to_a_row: int = _SIDES_TO_A_ROW) -> str | None:
    """A button for each side. Returns the one that was clicked."""
    clicked, pitch = None, _INNER / min(len(draft.sides), to_a_row)
    for index, (name, color) in enumerate(draft.sides.items()):
        x, top = 12 + pitch * (index % to_a_row), y + 34 * (index // to_a_row)
        if widgets.button(f"side {index}", (x, top, pitch - 4, 30), tip=name, chosen=folded(name) == folded(chosen)):
            clicked = name
        widgets.fill((x + 3, top + 3, pitch - 10, 24), theme.rgb_of(color), 1, 3)
    return clicked


def _draw_kinds(session: Session, draft: Draft, widgets: Widgets, y: float) -> None:
    brush, pages = session.brush, -(-len(draft.kinds) // _KINDS_TO_A_PAGE)
    widgets.caption(14, y, "kind")
    if pages > 1 and widgets.button(
        "more kinds", (SIDE_WIDTH - 92, y - 11, 80, 20), label=f"{brush.page + 1} / {pages}  \u203a"
    ):
        brush.page = (brush.page + 1) % pages
    first = brush.page * _KINDS_TO_A_PAGE
    for index, kind in enumerate(list(draft.kinds.values())[first : first + _KINDS_TO_A_PAGE]):
        stats, is_chosen = kind.stats, kind.name == brush.kind
        icon = theme.figure_icon(stats.model and stats.model.file, shoots=stats.ranged is not None)
        box = (12 + _INNER / 3 * (index % 3), y + 12 + 34 * (index // 3), _INNER / 3 - 3, 30)
        tip = (
            f"{kind.name}: health {stats.health:g}, damage {stats.damage:g}, speed {stats.speed:g}, cost {stats.cost:g}"
        )
        if widgets.button(f"kind {index}", box, icon=icon, label=kind.name, tip=tip, chosen=is_chosen, size=12):
            session.take_in_hand(None if is_chosen else kind.name)


def _draw_count(brush: Brush, draft: Draft, widgets: Widgets, y: float) -> None:
    widgets.caption(14, y, "soldiers")
    if brush.kind:
        cost, most = draft.kinds[brush.kind].stats.cost, draft.affordable(brush.side, brush.kind)
        if brush.count <= most:
            price = f"{money(cost * brush.count)}, at {money(cost)} each"
            widgets.text(SIDE_WIDTH - 14, y, price, size=13, align=RIGHT, room=170)
        elif not most:
            widgets.text(SIDE_WIDTH - 14, y, "nothing left for one", theme.BLOOD, 13, align=RIGHT)
        elif widgets.button("afford", (SIDE_WIDTH - 182, y - 11, 170, 20), label=f"Too dear: make it {most:,}"):
            brush.count = most
    if widgets.button("fewer", (12, y + 12, 46, 29), icon=Icon.MINUS):
        brush.count = max((count for count in _COUNTS if count < brush.count), default=1)
    if widgets.button("more", (SIDE_WIDTH - 58, y + 12, 46, 29), icon=Icon.PLUS):
        brush.count = min((count for count in _COUNTS if count > brush.count), default=brush.count)
    imgui.set_cursor_screen_pos(widgets.corners((62, y + 12, 0, 0))[0])
    imgui.set_next_item_width(SIDE_WIDTH - 124)
    brush.count = min(max(imgui.input_int("##count", brush.count, 0)[1], 1), MAX_SOLDIERS)
