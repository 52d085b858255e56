import h5py
import numpy as np
import pytest

from gazeway_models.errors import InputError
from gazeway_models.files import xgaze
from gazeway_models.files.angles import AngleLabel, read_angles


@pytest.fixture
def read(tmp_path):
    (tmp_path / "faces").mkdir()
    for name in ("faces/a.jpg", "drive.mp4"):
        (tmp_path / name).touch()

    def from_text(text):
        (tmp_path / "labels.csv").write_bytes(text.encode())
        return read_angles(tmp_path / "labels.csv")

    return from_text


@pytest.mark.parametrize(
    "text",
    [
        "image,person,yaw,pitch\nfaces/a.jpg,ann,-12.5,4",
        "\ufeffMay\r\n\r\nImage;Person;Yaw (°);Pitch (°)\r\n;;;\r\nfaces\\a.jpg;Ann ;-12,5;4\r\n",
        "pitch\tyaw\tsubject\tfilename\n4°\t-12.5°\tANN\t./faces/a.jpg",
        "clip,image,person,driver,yaw,pitch\ndrive.mp4,faces/a.jpg,ann,d17,-12.5,4",
    ],
)
def test_labels_are_read_however_they_were_saved(read, tmp_path, text):
    assert read(text) == [AngleLabel(tmp_path / "faces/a.jpg", "ann", (-12.5, 4))]


def test_a_clip_is_one_person_unless_it_says_whose_it_is(read):
    [label] = read("clip,start,end,yaw,pitch\ndrive.mp4,0:01.5,2,10,0")
    assert (label.person, label.span) == ("drive.mp4", (1.5, 2))
    assert read("clip,person,start,end,yaw,pitch\ndrive.mp4,d1,1,2,10,0")[0].person == "d1"


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ("", "no rows"),
        ("faces/b.jpg,ann,10,0", "Line 2 .* no file .*b.jpg"),
        ("C:\\faces\\a.jpg,ann,10,0", "from the CSV's folder"),
        ("faces/a.jpg,,10,0", "needs a `person`"),
        ("faces/a.jpg,ann,,0", "`yaw` is empty"),
        ("faces/a.jpg,ann,350,0", "from -120 to 120"),
        ("faces/a.jpg,ann,0.52,-0.1", "not radians"),
        ("drive.mp4,ann,10,0", "needs `start` and `end`"),
    ],
)
def test_wrong_labels_are_refused_with_the_cause(read, rows, reason):
    with pytest.raises(InputError, match=reason):
        read(f"image,person,yaw,pitch\n{rows}")


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ({"faces": [1]}, "no `face_patch`"),
        ({"face_patch": np.zeros((1, 8, 8, 3), "u1")}, "`train` files"),
        ({"face_patch": np.zeros((1, 3, 8, 8), "u1"), "face_gaze": [[0, 0]]}, "must be bytes"),
        ({"face_patch": np.zeros((1, 8, 8, 3), "u1"), "face_gaze": [[20, 0]]}, "radians"),
    ],
)
def test_hdf5_of_another_layout_is_refused(tmp_path, content, reason):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file.update(content)
    with pytest.raises(InputError, match=reason):
        xgaze.read_gazes(tmp_path / "a.h5")
