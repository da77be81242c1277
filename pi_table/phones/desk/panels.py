"""A page as plain data for a phone: words, a picture, and a button for each action."""

from dataclasses import astuple
from typing import Any

from pi_table.table.commands import StartGame
from pi_table.ui.page import Action, Page, go_back
from pi_table.ui.scenes import CameraScene, ListScene, TextScene


def actions_of(page: Page) -> tuple[Action, ...]:
    """In the order of the buttons."""
    hold = page.hold if page.hold != page.tap else None
    return (*page.menu, *filter(None, (page.tap, hold)))


def panel(page: Page, marks_cursor: bool = False) -> dict[str, Any]:
    headline, scene = page.headline, page.scene
    buttons = [
        {
            "label": action.label,
            "value": action.value,
            "help": action.help,
            "faces": action.faces,
            "main": _is_main(action, page),
            "chosen": row == page.cursor if marks_cursor and row < len(page.menu) else None,
        }
        for row, action in enumerate(actions_of(page))
    ]
    shown: dict[str, Any] = {
        "title": headline.title,
        "detail": headline.detail,
        "faces": headline.faces,
        "buttons": buttons,
    }
    match scene:
        case CameraScene():
            shown |= {"faces": scene.faces, "caption": scene.caption, "picture": _picture(scene)}
        case TextScene():
            shown["lines"] = scene.lines
        case ListScene():
            shown["columns"] = scene.columns
    return shown


def _is_main(action: Action, page: Page) -> bool:
    starts = any(isinstance(each, StartGame) for each in action.commands)
    return starts or (action is page.tap and page.wants_press and action != go_back())


def _picture(scene: CameraScene) -> dict[str, Any] | None:
    """Its `name` changes when it does. Places in it are shares of its width and height."""
    if scene.seen and scene.seen.jpeg:
        width, height = scene.seen.frame_size
        marks = [
            {
                "x": float(die.x / width),
                "y": float(die.y / height),
                "size": float(die.size / width),
                "doubt": bool(die.doubt) or place == scene.lit,
            }
            for place, die in enumerate(scene.seen.throw.dice)
        ]
        return {"name": str(hash(scene.seen.jpeg)), "marks": marks}
    if scene.kept is not None:
        return {"name": scene.kept} if scene.kept else None
    return {"live": True, "region": scene.region and [*map(float, astuple(scene.region))]}
