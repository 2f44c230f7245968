"""A researcher in the admin, who goes by what its pages say."""

from playwright.sync_api import expect


class Researcher:
    def __init__(self, page):
        self.page = page
        page.on("dialog", lambda dialog: dialog.accept())

    def follow(self, name):
        self.page.get_by_role("link", name=name, exact=True).first.click()

    def press(self, name):
        self.page.get_by_role("button", name=name).first.click()

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible(timeout=40_000)

    def upload_frames(self, archive, then="Outline the lesions"):
        self.follow("New study")
        self.page.get_by_label("A zip, or files").set_input_files(archive)
        self.press("Upload")
        self.sees(then)

    def make_links(self, names):
        self.follow("Get the outlines")
        self.follow("Ask experts to outline")
        for name in names:
            self.page.get_by_label("The expert's name").fill(name)
            self.press("Make a link")
            self.sees(name)
        return [field.input_value() for field in self.page.locator("input[aria-label=Link]").all()]

    def import_readings(self, table):
        self.follow("Overview")
        self.follow("import answers from Qualtrics")
        self.page.get_by_label("The table").set_input_files(table)
        self.press("Import the table")
        self.sees("readings added")

    def upload_network(self, file, normalise):
        self.follow("Results")
        self.follow("Models")
        self.page.get_by_label("Model's name").fill("Net")
        self.page.get_by_label("A zip or files").set_input_files(file)
        self.page.get_by_label("values scaled").select_option(normalise)
        self.page.get_by_label("for each pixel").select_option("logits")
        self.press("Add the model")
        self.sees("Check Net before it is stored")

    def confirm_network(self):
        self.page.get_by_label("As you said").check()
        self.press("Go on")
        self.sees("SHA-256")

    def download(self, name):
        self.follow("Results")
        self.follow("Write up")
        link = self.page.locator(f'a[href$="/download/{name}"]')
        link.wait_for(state="attached")
        for group in self.page.locator("details", has=link).all():
            group.locator("summary").click()
        with self.page.expect_download(timeout=120_000) as download:
            link.click()
        return download.value.path()
