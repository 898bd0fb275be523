import pytest
from django.core.files.uploadedfile import SimpleUploadedFile


@pytest.fixture
def send(client, owner, project):
    """Uploads a file as the owner, and gives its preview."""
    client.force_login(owner)

    def upload(content, name="Pizza.csv"):
        file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
        return client.post(f"/projects/{project.pk}/import/", {"file": file, "preview": ""}, follow=True)

    return upload
