from corpuscope.figures.name_marks import Name, Names


def test_callouts_are_shortened_only_where_they_would_hide_the_plot():
    texts = [f"{n} enter: barrels, refinery" for n in (20, 40, 60, 80)]
    callouts = [
        Name(text, 20 * key, 0.5, colour="red", key=key, brief=text.split(",")[0])
        for key, text in enumerate(texts)
    ]

    def shown(width, height):
        placed = Names(callouts).placed([0, 100, 0, 1], width, height)
        return [name.text for name, _, _ in placed], max(v for _, _, v in placed)

    assert shown(500, 250) == (texts, 30)
    assert shown(320, 130) == ([own.brief for own in callouts], 30)
