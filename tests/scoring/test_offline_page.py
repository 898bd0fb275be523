from scoring.display.offline import offline_page


def test_a_page_in_one_file_has_the_styles_that_the_site_imports():
    page = offline_page("scoring/_not_counted.html", {}, title="A page")
    assert "@import" not in page
    assert "--accent:" in page
    assert "@media print" in page
