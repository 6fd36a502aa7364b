"""Who made each data set, for the cards."""

from lenet.models.record import Credit

MNIST = Credit(
    "MNIST", "Yann LeCun, Corinna Cortes and Christopher Burges, from NIST's forms", "credit the makers"
)
EMNIST = Credit(
    "EMNIST ByMerge, letters only, from a subset of its training set",
    "Gregory Cohen, Saeed Afshar, Jonathan Tapson and André van Schaik, from NIST Special Database 19",
    "cite their 2017 paper",
)
SWISS = Credit("Swiss handwritten numbers", "kensanata/numbers and its writers", "CC0")
BHMSDS = Credit("bhmsds", "wblachowski/bhmsds", "MIT")
PENDIGITS = Credit("Pendigits", "Ethem Alpaydin and Fevzi Alimoglu, through the UCI repository", "CC BY 4.0")
METERS = Credit(
    "Digits of meters and LCDs", "haverland and contributors, and Kazuhito Takahashi", "Apache-2.0"
)
LECTAUREP = Credit("LECTAUREP registers", "the Archives nationales, Inria and EPHE", "CC BY 4.0")
FONTS = Credit("Font families from Debian", "their designers", "open licences, mostly OFL, GPL and Apache")
USPS = Credit("USPS zip-code digits", "the US Postal Service and AT&T Bell Laboratories", "no licence stated")
CIFAR10 = Credit(
    "CIFAR-10", "Alex Krizhevsky, Vinod Nair and Geoffrey Hinton", "cite Krizhevsky's 2009 report"
)
FASHION_MNIST = Credit("Fashion-MNIST", "Han Xiao, Kashif Rasul and Roland Vollgraf, of Zalando", "MIT")
NORB = Credit("Small NORB", "Fu Jie Huang and Yann LeCun", "research use only")
COMPOSER = MNIST, SWISS, BHMSDS, EMNIST, FONTS, PENDIGITS, USPS, METERS  # all that a scene is made of
LINE_COMPOSER = *COMPOSER, LECTAUREP

# For a card's metadata. Only MNIST's is the name of a repository on the Hub.
DATASET_IDS = {
    MNIST.data: "ylecun/mnist",
    EMNIST.data: "emnist",
    SWISS.data: "swiss-numbers",
    PENDIGITS.data: "pendigits",
    BHMSDS.data: "bhmsds",
    USPS.data: "usps",
    LECTAUREP.data: "lectaurep",
    METERS.data: "meter-digits",
    NORB.data: "small-norb",
    CIFAR10.data: "cifar10",
    FASHION_MNIST.data: "fashion-mnist",
}
TEST_SET_IDS = {"MNIST test set": DATASET_IDS[MNIST.data], "USPS test set": DATASET_IDS[USPS.data]}
