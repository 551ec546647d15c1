"""The works that a report may cite, by how they are cited."""

FAN = "Fan, 2025"
ASSIGNMENT = "Nikolentzos, Wu and Vazirgiannis, 2018"
WORKS = {
    FAN: "Graph minimum factor distance and its application to large-scale graph data clustering. "
    "ICML",
    ASSIGNMENT: "Matching node embeddings using valid assignment kernels",
    "Nikolentzos, Meladianos and Vazirgiannis, 2017": "Matching node embeddings for graph "
    "similarity. AAAI",
    "Rogers and Hahn, 2010": "Extended-connectivity fingerprints. J. Chem. Inf. Model. 50",
    "Shervashidze and others, 2011": "Weisfeiler-Lehman graph kernels. JMLR 12",
    "Shervashidze and others, 2009": "Efficient graphlet kernels for large graph comparison. "
    "AISTATS",
    "Kriege, Giscard and Wilson, 2016": "On valid optimal assignment kernels and applications to "
    "graph classification. NIPS",
    "Borgwardt and Kriegel, 2005": "Shortest-path kernels on graphs. ICDM",
    "Mémoli, 2011": "Gromov-Wasserstein distances and the metric approach to object matching. "
    "Found. Comput. Math. 11",
    "van der Maaten and Hinton, 2008": "Visualizing data using t-SNE. JMLR 9",
    "Hartigan and Hartigan, 1985": "The dip test of unimodality. Ann. Statist. 13",
    "Székely and Rizzo, 2013": "Energy statistics: a class of statistics based on distances. "
    "J. Statist. Plann. Inference 143",
    "Anderson, 2001": "A new method for non-parametric multivariate analysis of variance. Austral "
    "Ecology 26",
    "Wernicke, 2006": "Efficient detection of network motifs. IEEE/ACM TCBB 3",
    "Benjamini and Hochberg, 1995": "Controlling the false discovery rate. J. R. Stat. Soc. B 57",
    "Zalesky, Fornito and Bullmore, 2010": "Network-based statistic: identifying differences in "
    "brain networks. NeuroImage 53",
    "Milo and others, 2004": "Superfamilies of evolved and designed networks. Science 303",
    "Bemis and Murcko, 1996": "The properties of known drugs. 1. Molecular frameworks. J. Med. "
    "Chem. 39",
    "Vovk, 2015": "Cross-conformal predictors. Ann. Math. Artif. Intell. 74",
    "Platt, 1999": "Probabilistic outputs for support vector machines and comparisons to "
    "regularized likelihood methods. In Advances in Large Margin Classifiers",
}
#: What each method rests on.
OF_METHOD = {
    **dict.fromkeys(["mmfd", "mfd", "mfd-emd", "mmd", "probe-mmfd"], FAN),
    **dict.fromkeys(["e-oa", "e-oa-sp"], ASSIGNMENT),
    "pyramid-match": "Nikolentzos, Meladianos and Vazirgiannis, 2017",
    "tanimoto": "Rogers and Hahn, 2010",
    "wl": "Shervashidze and others, 2011",
    "wl-oa": "Kriege, Giscard and Wilson, 2016",
    "shortest-path": "Borgwardt and Kriegel, 2005",
    "graphlet": "Shervashidze and others, 2009",
    "gw": "Mémoli, 2011",
}


def cited_in(text: str) -> list[str]:
    cited = sorted((name for name in WORKS if name in text), key=str.casefold)
    return [f"{name}. {WORKS[name]}." for name in cited]
