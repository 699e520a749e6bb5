from loba_protocol.organizer import Oversee, Overview, Rename
from tests.support.display import in_asyncio
from tests.support.scenes import organize
from tests.support.stage import Stage


@in_asyncio
async def test_two_records_that_look_alike_are_merged_only_once_the_organizer_is_sure():
    async with Stage() as stage:
        stage.answers[Oversee] = Overview((), (), (), False, (), look_alikes=(("Inés", "Ines"),))
        await organize(stage)
        await stage.press("z")
        assert "1 pair looks alike" in stage.text
        await stage.press("up enter")
        await stage.press("down enter")
        assert Rename not in map(type, stage.requests)
        await stage.press("down enter")
        assert Rename("Ines", "Inés", merge=True) in stage.requests
